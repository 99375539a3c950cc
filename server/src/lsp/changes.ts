import { VisibleNotification } from '../../../shared/messages';
import { isNoisy } from '../files';
import { pathOf } from './protocol/convert';
import { isQueryFile } from './query/queries';
import type { Services } from './services';
import type { Session } from './session';

/** The workspace reports commits and branch switches separately. */
const IGNORED_BY_TYPES = /(?:^|\/)\.(?:ts-oracle|git)(?:\/|$)/;

export function handleChanges(session: Session, services: Services): void {
  const { connection, documents, roots } = session;
  const { publisher, typeChecks, changeChecks, live } = services;
  const noteText = (uri: string): void => {
    const path = roots.pathOf(uri);
    if (path === undefined) return;
    publisher.noteText(path);
    if (isQueryFile(path)) return;
    typeChecks.noteText(path);
    changeChecks.noteChange();
  };
  documents.onDidChangeContent(({ document }) => noteText(document.uri));
  documents.onDidClose(({ document }) => {
    for (const { workspace, file } of roots.holding(pathOf(document.uri))) workspace.layouts.forget(file);
    noteText(document.uri);
  });
  documents.onDidSave(({ document }) => noteDisk(session, services, pathOf(document.uri)));
  connection.onDidChangeWatchedFiles(({ changes }) =>
    changes.forEach(({ uri }) => noteDisk(session, services, pathOf(uri))),
  );
  connection.onNotification(VisibleNotification, (visible) => {
    live.noteVisible(visible.documents);
    for (const { uri } of visible.documents) changeChecks.noteVisible(pathOf(uri));
  });
}

export function noteDisk(
  { roots }: Session,
  { typeChecks, changeChecks }: Services,
  absolute: string | undefined,
): void {
  for (const { workspace, file } of roots.holding(absolute)) {
    workspace.autoReview.noteChange(file);
    if (!IGNORED_BY_TYPES.test(file)) typeChecks.noteDisk();
    if (isNoisy(file)) continue;
    workspace.noteDiskChange(file);
    changeChecks.noteDisk(workspace, file);
  }
}
