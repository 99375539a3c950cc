import * as messages from '../../../shared/messages';
import { provideCodeActions } from './code-actions';
import { provideCompletions } from './types/completions';
import { fitCompletions } from './protocol/capabilities';
import { gapDetails } from './gaps/details';
import { functionsWithGaps, gapList } from './gaps/list';
import { provideHover } from './hover';
import { provideLenses } from './gaps/lenses';
import { isQueryFile, queryAt, queryCompletions, queryLenses } from './query/queries';
import { doctorReport, gapReportUri } from './reports';
import type { Services } from './services';
import type { Session } from './session';

export function handleRequests(session: Session, services: Services): void {
  const { connection } = session;
  connection.onCodeLens((params) =>
    isQueryFile(params.textDocument.uri)
      ? queryLenses(session, params.textDocument.uri)
      : provideLenses(session, params),
  );
  connection.onHover((params, token) => provideHover(session, params, token));
  connection.onCompletion(async (params, token) => {
    const provide = isQueryFile(params.textDocument.uri) ? queryCompletions : provideCompletions;
    const list = await provide(session, params, token);
    return list && fitCompletions(session.capabilities, list);
  });
  connection.onCodeAction((params) => provideCodeActions(session, services, params));
  connection.onRequest(messages.QueryAtRequest, (params) => queryAt(session, params));
  connection.onRequest(messages.CheckedRequest, ({ uri }) =>
    services.typeChecks.whenChecked(session.roots.pathOf(uri) ?? '').then(() => null),
  );
  connection.onRequest(messages.GapDetailsRequest, ({ uri, ids }) => gapDetails(session, uri, ids));
  connection.onRequest(messages.GapListRequest, () => gapList(session));
  connection.onRequest(messages.FunctionsWithGapsRequest, ({ uri }) => functionsWithGaps(session, uri));
  connection.onRequest(messages.ReportRequest, ({ uri }) => gapReportUri(session, uri));
  connection.onRequest(messages.DoctorRequest, () => doctorReport(session));
}
