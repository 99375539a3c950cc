import { join } from 'node:path';
import { createConnection, TextDocuments } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { ChangeChecks } from './checks/change-checks';
import { handleChanges, noteDisk } from './changes';
import { handleCommands } from './commands';
import { DiskWatch } from './disk-watch';
import { logFailure } from './protocol/failures';
import { reviewAgain } from './health/commands';
import { handleLifecycle } from './lifecycle';
import { LiveLink, runOptions } from './gaps/live';
import { connectInOrder } from './protocol/message-order';
import { Publisher } from './publisher';
import { handleRequests } from './requests';
import { Roots } from './roots';
import { Runs } from './gaps/runs';
import type { Session } from './session';
import { DEFAULT_SETTINGS } from './settings';
import { TypeChecks } from './types/checks';

/** Serves one client, over the transport that the process's arguments name. */
export function startLanguageServer(): void {
  const connection = connectInOrder(createConnection);
  const session: Session = {
    connection,
    documents: new TextDocuments(TextDocument),
    roots: new Roots((root) => ({
      onResultsChanged: (file) => {
        publisher.noteResults(file && join(root, file));
        void diskWatch.noteResults();
      },
      onGapClosed: (file) => publisher.noteClosedGap(join(root, file)),
      onHeadMoved: () => {
        typeChecks.noteDisk();
        changeChecks.noteChange();
      },
      onError: (error) => void logFailure(connection, root, error),
      liveOptions: () => (session.settings.gaps.live ? runOptions(session.settings) : undefined),
      isVisible: (mutant) => live.isVisible(root, mutant),
      reviewAgain: () => {
        const workspace = session.roots.all.find((other) => other.root === root);
        return workspace && session.settings.health.auto ? reviewAgain(session, workspace) : undefined;
      },
      onLiveStatus: (status) => live.sendStatus(root, status),
    })),
    capabilities: {},
    settings: DEFAULT_SETTINGS,
  };
  const typeChecks = new TypeChecks(session, (path) => publisher.noteTypes(path));
  const changeChecks = new ChangeChecks(session, (path) => publisher.noteTypes(path));
  const publisher: Publisher = new Publisher(session, typeChecks, changeChecks);
  const live: LiveLink = new LiveLink(session);
  const runs = new Runs(session);
  const diskWatch: DiskWatch = new DiskWatch(session, (path) => noteDisk(session, services, path));

  const services = { typeChecks, changeChecks, publisher, diskWatch, live, runs };
  handleLifecycle(session, services);
  handleChanges(session, services);
  handleRequests(session, services);
  handleCommands(session, services);
  session.documents.listen(connection);
  connection.listen();
}
