import { version } from '../../../package.json';

/**
 * Ways to answer a query that cannot be resolved as written. The first that applies is the answer's `projection`, and
 * the others become warnings.
 */
export const FALLBACKS = ['null-shaped', 'seed', 'policy', 'unanchored', 'future', 'pre-schema'] as const;

export type Fallback = (typeof FALLBACKS)[number];

/** Raise one when that part of the contract changes. Any change makes new revisions, and leaves the old ones. */
export const VERSIONS = {
  resolver: version,
  canonicalisation: 1,
  domainPolicy: 1,
  fallbackOrder: 1,
  envelope: 1,
};

export interface Envelope {
  id: string;
  /** As it was asked, in canonical form. */
  query: string;
  /** The same, with the ref as it was found and the time pinned to content. */
  address: string;
  projection: 'resolved' | Fallback;
  /** If nothing was measured, the field `absent` gives the reason. */
  object: Record<string, unknown>;
  warnings: string[];
  versions: typeof VERSIONS & { schemaAdapter: string | null; revision: number };
}

/** An answer before the ledger has given it an id and a revision. */
export type Draft = Omit<Envelope, 'id' | 'versions'> & { versions: Omit<Envelope['versions'], 'revision'> };
