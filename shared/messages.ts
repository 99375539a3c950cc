// The requests and notifications that the server has beyond standard LSP.
import {
  NotificationType,
  NotificationType0,
  RequestType,
  RequestType0,
  type TextDocumentPositionParams,
} from 'vscode-languageserver-protocol';
import type {
  CompilerUpdate,
  FunctionWithGaps,
  GapDetails,
  GapList,
  HealthUpdate,
  LiveStatus,
  VisibleDocument,
} from './protocol';

/** The gaps that hold the given mutants, in that order. */
export const GapDetailsRequest = new RequestType<{ uri: string; ids: string[] }, GapDetails[], void>(
  'ts-oracle/gapDetails',
);

/** Both lists have what is most worth closing first. */
export const GapListRequest = new RequestType0<GapList, void>('ts-oracle/gapList');
export const FunctionsWithGapsRequest = new RequestType<{ uri: string }, FunctionWithGaps[], void>(
  'ts-oracle/functionsWithGaps',
);

/** Either list may have changed. Sent only to the extension. */
export const GapsChangedNotification = new NotificationType0('ts-oracle/gapsChanged');

/** A test has closed a gap. Sent only to the extension. */
export const GapClosedNotification = new NotificationType0('ts-oracle/gapClosed');

/** Sent for a workspace folder once its first run has ended. */
export const LiveStatusNotification = new NotificationType<LiveStatus>('ts-oracle/liveStatus');

/** From the client: all that is on screen, whose gaps a live run judges first. */
export const VisibleNotification = new NotificationType<{ documents: VisibleDocument[] }>(
  'ts-oracle/visible',
);

/** Sent after each review, including automatic ones. */
export const HealthNotification = new NotificationType<HealthUpdate>('ts-oracle/health');

/** A query about the declaration at a position, or else about its file. */
export const QueryAtRequest = new RequestType<TextDocumentPositionParams, string | null, void>(
  'ts-oracle/queryAt',
);

/** The URI of a workspace folder's `summary.md`, once a run has written it. */
export const ReportRequest = new RequestType<{ uri: string }, string | null, void>('ts-oracle/report');

/** What was detected in each workspace folder, as plain text. */
export const DoctorRequest = new RequestType0<string, void>('ts-oracle/doctor');

/** The compiler and config that check an open document. Sent before its first check, and after each check. */
export const CompilerStatusNotification = new NotificationType<CompilerUpdate>('ts-oracle/compilerStatus');

/** Answered once the document's diagnostics reflect every change that the server has received. */
export const CheckedRequest = new RequestType<{ uri: string }, null, void>('ts-oracle/checked');
