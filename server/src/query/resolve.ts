// Resolves the four parts of a query against a project, and chooses the fallbacks. Nothing is measured here.
import { DOMAINS, domainNamed } from './domains';
import type { Domain } from './domains/domain';
import { FALLBACKS, VERSIONS, type Draft, type Fallback } from './envelope';
import { printQuery, type Query } from './grammar';
import { findRef, type Ref } from './refs';
import { schemasOf, type Schema } from './schemas';
import type { QuerySources, ProjectState } from './sources';
import { resolveTime, pinnedTime, type ResolvedTime } from './times';

/** The fallbacks that apply, each with its reason. */
type Reasons = Partial<Record<Fallback, string>>;

export interface ResolvedQuery {
  head: Omit<Draft, 'object'>;
  fields: string[];
  /** What to measure, or else why nothing can be. */
  subject: { ref: Ref; domain: Domain; state: ProjectState } | string;
}

export async function resolveQuery(query: Query, sources: QuerySources): Promise<ResolvedQuery> {
  const moment = await resolveTime(query.time, sources);
  const { state } = moment;
  const { ref, reasons: ofRef } = await refAt(query.ref, moment, sources);
  const domain = domainNamed(query.domain);
  const { schema, reasons: ofSchema } = resolveSchema(query, sources);
  const fields = schema?.fields ?? [];
  const reasons: Reasons = {
    ...ofRef,
    unanchored: moment.state ? undefined : moment.missing,
    future:
      moment.state && moment.isFuture ? "That date is in the future. This is today's state." : undefined,
    ...ofSchema,
    policy: ofSchema.policy ?? (ref && domain?.unfitFor(ref, fields)),
  };
  const [first, ...others] = FALLBACKS.filter((fallback) => reasons[fallback] !== undefined);
  const warnings = others.map((fallback) => `${fallback}: ${reasons[fallback]}`);
  if (sources.problem) warnings.push(`config: The config is not valid. ${sources.problem.cause}`);
  const head = {
    query: printQuery(query),
    address: printQuery({
      ...query,
      ref: ref?.name ?? query.ref,
      time: state ? pinnedTime(state) : query.time,
    }),
    projection: first ?? 'resolved',
    warnings,
    versions: { ...VERSIONS, schemaAdapter: schema ? `${schema.name}@${schema.version}` : null },
  } as const;
  const subject =
    ref && domain && state && !reasons.policy ? { ref, domain, state } : (reasons[first ?? 'policy'] ?? '');
  return { head, fields, subject };
}

async function refAt(
  text: string,
  moment: ResolvedTime,
  sources: QuerySources,
): Promise<{ ref?: Ref; reasons?: Reasons }> {
  if (text === '') return { reasons: { 'null-shaped': 'The ref is empty.' } };
  // If the time does not resolve, the ref is looked up in the current state.
  const state = moment.state ?? (await resolveTime('now', sources)).state;
  const ref = state && (await findRef(text, state, sources.root));
  if (ref || !state) return { ref };
  return {
    reasons: { seed: 'The project has no such file, folder, symbol, mutant or finding at that time.' },
  };
}

/** Needs only the config, so an editor can call it at each keystroke. */
export function resolveSchema(
  query: Pick<Query, 'domain' | 'schema'>,
  { config }: Pick<QuerySources, 'config'>,
): { schema?: Schema; reasons: Reasons } {
  const domain = domainNamed(query.domain);
  const schemas = (domain ? [domain] : DOMAINS).flatMap((one) => schemasOf(one, config));
  const schema = schemas.find(({ name }) => name === query.schema);
  if (!domain) {
    const policy = `There is no such domain. The domains are ${DOMAINS.map(({ name }) => name).join(', ')}.`;
    return { reasons: { policy, 'pre-schema': schema ? undefined : 'No domain has such a schema.' } };
  }
  if (schema) return { schema, reasons: {} };
  const names = Object.keys(domain.schemas).join(', ');
  return {
    schema: schemas.find(({ name }) => name === 'summary'),
    reasons: {
      'pre-schema': `There is no such schema, so the summary is used. The built-in schemas are ${names}.`,
    },
  };
}
