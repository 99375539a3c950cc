import type { FormalSchema } from '../../config';
import type { Ref } from '../refs';
import type { ProjectState } from '../sources';

/** By field; or why nothing is known. */
export type FieldValues = Record<string, unknown> | string;

/** One way of seeing a thing. A schema is a choice of its fields. */
export interface Domain {
  name: FormalSchema['domain'];
  description: string;
  schemas: { summary: string[] } & Record<string, string[]>;
  /** Why it has nothing to say of such a ref, if so. */
  unfitFor(ref: Ref, fields: string[]): string | undefined;
  /**
   * What the fields depend on besides the state. An answer with the same is replayed. Without it they are measured
   * for each query, and are their own evidence.
   */
  evidence?(state: ProjectState): Promise<string>;
  /** It may give more fields than are asked for. */
  measure(ref: Ref, state: ProjectState, fields: string[]): Promise<FieldValues>;
}

/** An answer is kept for good, so its lists have an end. The count beside each is of all. */
export const MOST_LISTED = 1000;

export function unlessCode({ kind, files }: Ref): string | undefined {
  return kind === 'file' && files.length === 0 ? 'That is no TypeScript or JavaScript file.' : undefined;
}

/** With its keys in order, so that the same counts give the same bytes. */
export function countsOf(keys: string[]): Record<string, number> {
  const counts = new Map<string, number>();
  for (const key of keys.toSorted()) counts.set(key, (counts.get(key) ?? 0) + 1);
  return Object.fromEntries(counts);
}
