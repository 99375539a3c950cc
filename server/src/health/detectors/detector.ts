import type { HealthGap, RecommendedAction } from '../../../../shared/health';
import { digest } from '../../text';
import type { ReviewInput } from '../signals/review-input';
import { listOf, type Listing } from '../signals/model';

interface Action extends Pick<RecommendedAction, 'kind' | 'summary'> {
  /** The files or package folders that the action applies to. */
  targets?: string[];
}

export type Detection = Pick<HealthGap, 'detail' | 'next'> & Listing & { action?: Action };

export interface Detector extends Pick<HealthGap, 'id' | 'severity' | 'signal'> {
  detect(model: ReviewInput): Detection | undefined;
}

export function briefOn(subject: string): Action {
  return { kind: 'write-brief', summary: `Write a brief on ${subject}` };
}

export function withoutPlaces(...evidence: string[]): Listing {
  return { count: 0, places: [], evidence: digest(JSON.stringify(evidence)) };
}

export function atFiles(files: { path?: string; text: string }[]): Listing {
  const places = files.flatMap(({ path, text }) =>
    path === undefined ? [] : { path, line: 1, column: 1, text },
  );
  return listOf(
    places,
    files.map(({ path, text }) => `${path} ${text}`),
  );
}

/** The end of a sentence about a signal: a full stop, or a warning that the signal is stale. */
export function asOf({ state }: { state: string }): string {
  return state === 'stale' ? ', as last measured. Files have changed since.' : '.';
}
