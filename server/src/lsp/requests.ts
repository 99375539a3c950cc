import {
  CheckedRequest,
  DoctorRequest,
  FunctionsWithGapsRequest,
  GapDetailsRequest,
  GapListRequest,
  QueryAtRequest,
  ReportRequest,
} from '../../../shared/messages';
import { provideCodeActions } from './code-actions';
import { provideCompletions } from './types/completions';
import { pathOf } from './protocol/convert';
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
  connection.onRequest(QueryAtRequest, (params) => queryAt(session, params));
  connection.onRequest(CheckedRequest, ({ uri }) =>
    services.typeChecks.whenChecked(pathOf(uri) ?? '').then(() => null),
  );
  connection.onRequest(GapDetailsRequest, ({ uri, ids }) => gapDetails(session, uri, ids));
  connection.onRequest(GapListRequest, () => gapList(session));
  connection.onRequest(FunctionsWithGapsRequest, ({ uri }) => functionsWithGaps(session, uri));
  connection.onRequest(ReportRequest, ({ uri }) => gapReportUri(session, uri));
  connection.onRequest(DoctorRequest, () => doctorReport(session));
}
