import type { Config } from '../config';
import { MOST_LISTED, type Domain } from './domains/domain';

/** Raise it when the fields of any built-in schema change. */
const BUILT_IN_VERSION = 2;

export interface Schema {
  name: string;
  version: number;
  fields: string[];
}

/** Built-in schemas come first, so a config cannot replace them. */
export function schemasOf(domain: Domain, config: Config): Schema[] {
  return [
    ...Object.entries(domain.schemas).map(([name, fields]) => ({ name, version: BUILT_IN_VERSION, fields })),
    ...(config.ledger?.schemas ?? []).filter((schema) => schema.domain === domain.name),
  ];
}

/** Exactly these fields, in this order. A field that was not measured is `null`, never zero or an empty list. */
export function shape(fields: string[], measured: Record<string, unknown> = {}): Record<string, unknown> {
  return Object.fromEntries(
    fields.map((field) => {
      const value = (Object.hasOwn(measured, field) ? measured[field] : undefined) ?? null;
      return [field, Array.isArray(value) ? value.slice(0, MOST_LISTED) : value];
    }),
  );
}
