import type { Range } from '../source';

export interface Finding {
  rule: string;
  /** What was seen. */
  message: string;
  /** What to do. */
  help: string;
  range: Range;
  /** The same for the same finding in another version of the file, wherever it has moved to. */
  fingerprint: string;
  needsTypes: boolean;
  fix?: { title: string; range: Range; text: string };
}

export type MarkerTag = 'implements' | 'verifies' | 'documents' | 'deviates' | 'informs';

export interface Marker {
  tag: MarkerTag;
  uri: string;
  reason: string | null;
  /** The declaration that the comment belongs to. */
  symbol: string | null;
  line: number;
}

export type EscapeKind = 'any' | 'cast' | 'non-null' | 'ts-ignore' | 'ts-nocheck' | 'ts-expect-error';

/** These are records of the line protocol, so their names are its names. */
export type Fact =
  | { fact: 'file_metrics'; lines: number }
  | { fact: 'ts_unsafe'; kind: EscapeKind; line: number; reason: string | null }
  | { fact: 'import'; to_path: string; line: number }
  | {
      fact: 'item';
      kind: string;
      symbol: string;
      line: number;
      is_exported: boolean;
      has_doc_example: boolean;
    };
