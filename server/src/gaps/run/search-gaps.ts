// What the stages after the verdicts share: the gaps that a search may close, and the runner to search with.
import { relativeTo } from '../../files';
import { pathsOf, unitName, type Baseline, type FileBaseline } from '../baseline/baseline';
import { baselineOf } from '../baseline/examine';
import { filesForWorkers } from '../baseline/measure-suite';
import type { MutantCase } from '../coverage/mutant-case';
import type { Lead } from '../close/search';
import type { Workers } from '../close/serve';
import type { SuiteView } from '../close/test-files';
import { witnessOf } from '../close/write/witness';
import type { JudgedMutant, Witness } from '../model';
import { runnableMutants, type FilePlan } from '../plan/plan-file';
import type { TestFile } from '../runners/runner';
import type { PackageRun } from './package';
import type { KnownTests } from './test-choice';

const NOT_RUN = { effects: [], ms: 0, usesSharedResources: false };

export interface Judged {
  plans: FilePlan[];
  baseline: KnownTests;
  cases: MutantCase[];
}

/** No input shows a mutant of dead code, and a weak kill has a test already. */
export function mayHaveWitness({ status, gap }: JudgedMutant): boolean {
  return (status === 'Survived' || status === 'NoCoverage') && gap !== undefined && gap.class !== 'dead-code';
}

/**
 * Starts the runner again, if fresh runs have ended it. A test file that has no baseline gets one if it `mayRun`.
 * Otherwise it has no footprint either, so its texts may do nothing outside their process.
 */
export async function openForSearch(
  { run, state: { suite } }: PackageRun,
  { plans, baseline }: Judged,
  mayRun: (unit: TestFile) => boolean = () => true,
): Promise<Workers & SuiteView> {
  const { root, stop, services } = run;
  const open = new Set(plans.flatMap(runnableMutants).flatMap((item) => item.switch ?? []));
  const measureNamed = (some: TestFile[]): Promise<Baseline> =>
    suite.measure({ names: new Set(some.map(unitName)), open }, services.emit);
  const { session, slots, turns } = baseline.slots.length > 0 ? await measureNamed([]) : baseline;
  const measure = async (some: TestFile[]): Promise<FileBaseline[]> => {
    const now = some.length > 0 ? await measureNamed(some.filter(mayRun)) : undefined;
    // A file that fails in a worker makes the runner start anew, with other slots.
    if (now?.session !== session) return [];
    const unrun = new Set(some.filter((unit) => !mayRun(unit)).map(unitName));
    const standIns = session.testFiles.filter((unit) => unrun.has(unitName(unit)));
    return [...now.files, ...standIns.map((unit) => baselineOf(unit, [NOT_RUN], true))];
  };
  // A test that was written into build output would be lost.
  const isBuilt = (file: string): boolean =>
    session.builtFrom !== undefined && !run.tree.listed.has(relativeTo(root, file));
  const units = filesForWorkers(baseline).filter(
    (unit) => !baseline.broken.some(({ file }) => file === unit) && !pathsOf(unit).some(isBuilt),
  );
  const [names, sources] = [run.tree.names, [...run.sources]];
  return {
    root,
    stop,
    syntax: services.syntax,
    suite,
    slots,
    turns,
    baseline,
    names,
    sources,
    units,
    measure,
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
