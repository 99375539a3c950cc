import { Refusal, unlessRefused } from '../refusal';
import { digest } from '../text';
import type { FieldValues } from './domains/domain';
import type { Envelope } from './envelope';
import { parseQuery } from './grammar';
import { Ledger } from './ledger/ledger';
import { resolveQuery, type ResolvedQuery } from './resolve';
import { shape } from './schemas';
import type { QuerySources } from './sources';

const TRIES = 3;

/** Refuses only if the text is not a query, or the answer cannot be stored. Other problems become part of the answer. */
export async function ask(text: string, sources: QuerySources): Promise<Envelope> {
  const query = parseQuery(text);
  const ledger = new Ledger(sources.root, sources.problem ? undefined : sources.config);
  for (let attempt = 1; ; attempt++) {
    const reading = await resolveQuery(query, sources);
    const { head, fields, subject } = reading;
    const evidence = typeof subject === 'string' ? undefined : await subject.domain.evidence?.(subject.state);
    const basis = evidence && digest(JSON.stringify([head, fields, evidence]));
    const known = basis && (await ledger.recall(head, basis));
    if (known) return known;

    let measured = await measure(reading);
    if (await hasWorktreeChanged(reading, sources)) {
      if (attempt < TRIES) continue;
      measured = 'The files kept changing while the answer was computed.';
    }
    if (typeof measured === 'string')
      return ledger.commit({ ...head, object: { ...shape(fields), absent: measured } });
    return ledger.commit({ ...head, object: shape(fields, measured) }, basis);
  }
}

async function measure({ subject, fields }: ResolvedQuery): Promise<FieldValues> {
  if (typeof subject === 'string') return subject;
  try {
    return await subject.domain.measure(subject.ref, subject.state, fields);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return error.message;
  }
}

/** The engines read the disk themselves, so a measurement is only valid if the worktree still matches the address. */
async function hasWorktreeChanged({ subject }: ResolvedQuery, sources: QuerySources): Promise<boolean> {
  if (typeof subject === 'string' || subject.state.commit !== undefined) return false;
  const now = await unlessRefused(sources.stateAt());
  return now?.content !== subject.state.content;
}
