// Of the leads, picks few tests that together close all the gaps that they can.
import type { Check } from '../probe/core/search/protocol';
import type { Lead } from './search';
import { distinct } from './write/statements';

export interface Chosen {
  lead: Lead;
  checks: Check[];
  /** The ids of the mutants that it is for. The first gives the test its name. */
  mutants: string[];
}

/** A test with more no longer says one thing. */
const MAX_ASSERTIONS = 4;

/** `wanted` are the ids of the mutants, in source order. */
export function chooseTests(leads: Lead[], wanted: string[]): Chosen[] {
  const bestRanks = new Map(
    wanted.map((id) => [id, Math.min(...leads.map(({ checks }) => checks.get(id)?.check.rank ?? Infinity))]),
  );
  const open = new Set(wanted);
  const chosen: Chosen[] = [];
  for (;;) {
    const options = leads.map((lead) => {
      const option: Chosen = { lead, checks: [], mutants: [] };
      const ids = [...open].filter((id) => (lead.checks.get(id)?.check.rank ?? -1) === bestRanks.get(id));
      const isOwn = (id: string): number => Number(lead.checks.get(id)?.isOwn);
      for (const id of ids.toSorted((a, b) => isOwn(b) - isOwn(a))) {
        const checks = distinct([...option.checks, ...[lead.checks.get(id)?.check ?? []].flat()]);
        if (checks.length <= MAX_ASSERTIONS)
          Object.assign(option, { checks, mutants: [...option.mutants, id] });
      }
      return option;
    });
    const [best] = options.toSorted(
      (a, b) => b.mutants.length - a.mutants.length || a.lead.cost - b.lead.cost,
    );
    if (!best?.mutants.length) break;
    chosen.push(best);
    for (const id of best.mutants) open.delete(id);
  }
  const placeOf = ({ mutants }: Chosen): number => Math.min(...mutants.map((id) => wanted.indexOf(id)));
  return chosen.toSorted((a, b) => placeOf(a) - placeOf(b));
}
