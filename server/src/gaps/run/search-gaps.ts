// What the stages after the verdicts share: the gaps that a search may close, and the runner to search with.
import type { MutantCase } from '../coverage/mutant-case';
import type { Lead } from '../close/search';
import type { Workers } from '../close/serve';
import type { SuiteView } from '../close/test-files';
import { witnessOf } from '../close/write/witness';
import type { JudgedMutant, Witness } from '../model';
import type { TestFile } from '../runners/runner';
import type { PackageRun } from './package';
import type { KnownTests, TestChoice } from './test-choice';

export interface Judged {
  tests: TestChoice;
  baseline: KnownTests;
  cases: MutantCase[];
}

/** No input shows a mutant of dead code, and a weak kill has a test already. */
export function mayHaveWitness({ status, gap }: JudgedMutant): boolean {
  return (status === 'Survived' || status === 'NoCoverage') && gap !== undefined && gap.class !== 'dead-code';
}

export function workersOf({ run, state: { suite } }: PackageRun, { slots, turns }: KnownTests): Workers {
  return { root: run.root, syntax: run.services.syntax, stop: run.stop, suite, slots, turns };
}

/** With `runsMore`, a test file that the run has not needed so far may be run. */
export function suiteViewOf(pkg: PackageRun, { tests, baseline }: Judged, runsMore: boolean): SuiteView {
  const { run } = pkg;
  const measure = async (units: TestFile[]): Promise<KnownTests['files']> => {
    tests.add(units);
    const now = await tests.measure([]);
    // The runner has started anew, and these units are no longer its own.
    return now.session === baseline.session ? now.files : [];
  };
  const names = run.tree.names;
  return {
    ...workersOf(pkg, baseline),
    baseline,
    names,
    sources: [...run.sources],
    measure: runsMore ? measure : undefined,
  };
}

/** Of the first template that has a good one. */
export function witnessAmong(leads: Lead[], id: string): Witness | undefined {
  const own = leads.flatMap((lead) => {
    const { check, isOwn } = lead.checks.get(id) ?? {};
    return check && isOwn ? { lead, check } : [];
  });
  const [best] = own.toSorted((a, b) => a.check.rank - b.check.rank);
  return best && witnessOf(best.lead, best.check);
}
