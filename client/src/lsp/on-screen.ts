import { Disposable, window } from 'vscode';
import type { Server } from './server';

const SCROLL_PAUSE_MS = 150;

/** The server judges the mutants on screen first, and checks a file in another language when it appears. */
export function reportWhatIsOnScreen(server: Server): Disposable {
  let pause: NodeJS.Timeout | undefined;
  const send = (): void => {
    const documents = window.visibleTextEditors.map(({ document, visibleRanges }) => ({
      uri: document.uri.toString(),
      ranges: visibleRanges.map(({ start, end }) => ({ start, end })),
    }));
    void server.running?.sendVisible(documents);
  };
  const sendSoon = (): void => {
    clearTimeout(pause);
    pause = setTimeout(send, SCROLL_PAUSE_MS);
  };
  return Disposable.from(
    server.onStarted(sendSoon),
    window.onDidChangeVisibleTextEditors(sendSoon),
    window.onDidChangeTextEditorVisibleRanges(sendSoon),
    new Disposable(() => clearTimeout(pause)),
  );
}
