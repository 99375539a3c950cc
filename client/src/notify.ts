import { commands, window } from 'vscode';
import type { FailingTest } from '../../shared/protocol';
import { Command } from './commands';
import { asPlainText } from './plain-text';

const SHOW = {
  error: window.showErrorMessage,
  warning: window.showWarningMessage,
  info: window.showInformationMessage,
};

/** About what a notification shows well. */
const MOST_CHARACTERS = 240;

interface Button {
  title: string;
  command: string;
  arguments?: unknown[];
}

/** Shows a notification, and does not wait for the user to close it. */
export function notify(severity: keyof typeof SHOW, message: string, ...buttons: Button[]): void {
  void SHOW[severity](asPlainText(message), ...buttons).then(
    (button) => button && commands.executeCommand(button.command, ...(button.arguments ?? [])),
  );
}

/** A notification runs lines together and cuts long text, so of such a message it shows the first sentence. */
export function notifyInBrief(severity: keyof typeof SHOW, message: string, test?: FailingTest): void {
  if (message.length <= MOST_CHARACTERS && !message.includes('\n') && !test) {
    notify(severity, message, { title: 'Show Output', command: Command.showOutput });
    return;
  }
  const [first = message] = /^.*?(?:\.(?= [A-Z])|$)/m.exec(message) ?? [];
  // After its last colon, a long sentence quotes what a test or a program has printed.
  const colon = first.length > MOST_CHARACTERS ? first.lastIndexOf(': ', MOST_CHARACTERS) : -1;
  const whole = message.replaceAll(/(?<=\.) (?=[A-Z])/g, '\n');
  notify(severity, colon > 0 ? `${first.slice(0, colon).replace(/: \w*Error$/, '')}.` : first, {
    title: test ? 'Show the Test' : 'Show Details',
    command: Command.showDetails,
    arguments: [[whole, test?.details].filter(Boolean).join('\n\n'), test],
  });
}
