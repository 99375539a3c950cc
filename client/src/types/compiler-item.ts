import {
  StatusBarAlignment,
  Uri,
  window,
  workspace,
  type ExtensionContext,
  type Event,
  type StatusBarItem,
} from 'vscode';
import type { CompilerUpdate, CompilerStatus } from '../../../shared/protocol';
import { Command } from '../commands';
import { asPlainText } from '../plain-text';

type Appearance = Pick<StatusBarItem, 'text' | 'tooltip' | 'command'>;

/** Shows the compiler and the config that check the current file, or why there is none. Its text is empty while hidden. */
export function createCompilerItem(
  onStatus: Event<CompilerUpdate>,
  subscriptions: ExtensionContext['subscriptions'],
): StatusBarItem {
  const item = window.createStatusBarItem('compiler', StatusBarAlignment.Left);
  const statuses = new Map<string, CompilerStatus>();
  const render = (): void => {
    const status = statuses.get(window.activeTextEditor?.document.uri.toString() ?? '');
    if (!status || status.status === 'off') Object.assign(item, { text: '' }).hide();
    else Object.assign(item, appearanceOf(status)).show();
  };
  item.name = 'TS Oracle Compiler';
  subscriptions.push(
    item,
    onStatus(({ uri, compiler }) => {
      statuses.set(Uri.parse(uri).toString(), compiler);
      render();
    }),
    workspace.onDidCloseTextDocument(({ uri }) => {
      statuses.delete(uri.toString());
      // A change of language closes the document too, and leaves its editor open.
      render();
    }),
    window.onDidChangeActiveTextEditor(render),
  );
  return item;
}

function appearanceOf(compiler: Exclude<CompilerStatus, { status: 'off' }>): Appearance {
  if (compiler.status === 'loading') {
    return {
      text: '$(loading~spin) Types',
      tooltip: "TS Oracle is loading this file's project.",
      command: Command.showOutput,
    };
  }
  if (compiler.status === 'refused') {
    return {
      text: '$(warning) No types',
      tooltip: `${compiler.cause} ${compiler.fix}`,
      command: Command.doctor,
    };
  }
  if (compiler.status === 'crashed') {
    return {
      text: '$(error) No types',
      tooltip: `The compiler failed: ${compiler.cause}`,
      command: Command.showOutput,
    };
  }
  const { version, config } = compiler;
  const checkedBy = `TS Oracle checks this file with the project's TypeScript ${version}`;
  if (!config) {
    return {
      text: asPlainText(`TS ${version} · no config`),
      tooltip: `${checkedBy} and strict defaults.`,
      command: Command.doctor,
    };
  }
  const notes = [
    ...(config.includesFile ? [] : ['That config does not include this file, so only its options are used.']),
    ...(config.isBroken ? ['That config has errors, so the results may be wrong.'] : []),
  ];
  return {
    text: (config.isBroken ? '$(warning) ' : '') + asPlainText(`TS ${version} · ${config.name}`),
    tooltip: [`${checkedBy} and ${config.name}.`, ...notes].join(' '),
    command: { title: 'Open Config', command: 'vscode.open', arguments: [Uri.parse(config.uri)] },
  };
}
