import type { FormalSchema } from '../../config';
import type { Ref } from '../refs';
import type { ProjectState } from '../sources';

/** The values by field name, or the reason why there are none. */
export type FieldValues = Record<string, unknown> | string;

/** A kind of information that a query can ask for. A schema selects some of the domain's fields. */
export interface Domain {
  name: FormalSchema['domain'];
  description: string;
  schemas: { summary: string[] } & Record<string, string[]>;
  /** The reason why the domain does not apply to this kind of ref, if it does not. */
  unfitFor(ref: Ref, fields: string[]): string | undefined;
  /**
   * A digest of what the fields depend on besides the project's state. A stored answer with the same digest is reused.
   * A domain without this method is measured for every query.
   */
  evidence?(state: ProjectState): Promise<string>;
  /** May return more fields than were asked for. */
  measure(ref: Ref, state: ProjectState, fields: string[]): Promise<FieldValues>;
}

/** Answers are stored, so their lists are cut to this length. The count fields still count everything. */
export const MOST_LISTED = 1000;

export function unlessCode({ kind, files }: Ref): string | undefined {
  return kind !== 'project' && kind !== 'folder' && files.length === 0
    ? 'That is not a TypeScript or JavaScript file.'
    : undefined;
}

export function unlessChecked({ kind, checkedFiles }: Ref): string | undefined {
  return kind === 'file' && checkedFiles.length === 0 ? 'No rule reads that file.' : undefined;
}

/** The keys are sorted, so that equal counts serialise to equal bytes. */
export function countsOf(keys: string[]): Record<string, number> {
  const counts = new Map<string, number>();
  for (const key of keys.toSorted()) counts.set(key, (counts.get(key) ?? 0) + 1);
  return Object.fromEntries(counts);
}
