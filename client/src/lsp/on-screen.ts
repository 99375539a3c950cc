import { Disposable, window } from 'vscode';
import type { Server } from './server';

const SCROLL_PAUSE_MS = 150;

/** Tells a running server what is on screen. It judges those gaps first, and checks files in other languages. */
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
