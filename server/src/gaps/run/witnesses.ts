// After the verdicts, looks briefly for a call that shows each gap.
import { questsFor } from '../close/quests';
import { WitnessSearch } from '../close/search';
import type { PackageRun } from './package';
import { mayHaveWitness, openForSearch, witnessAmong, type Judged } from './search-gaps';

const EFFORT = 300;
const TASK_MS = 300;
/** The search may take this long, and this share of the time that the verdicts took. */
const BASE_MS = 3000;
const SHARE = 0.1;

export async function findWitnesses(pkg: PackageRun, judged: Judged): Promise<void> {
  const { run, results } = pkg;
  await results.shown();
  const open = judged.cases.filter((item) => {
    const verdict = run.collector.verdictOf(item.mutant);
    return mayHaveWitness(verdict) && !verdict.gap?.minor && !results.latest.get(item.mutant.id)?.search;
  });
  if (open.length === 0 || run.stop.aborted) return;
  const covering = new Set(open.flatMap((item) => item.covering.map(({ baseline }) => baseline.file)));
  const workers = await openForSearch(pkg, judged, (unit) => covering.has(unit));
  const deadline = performance.now() + BASE_MS + SHARE * (performance.now() - run.startedAt);
  const search = new WitnessSearch(workers, {
    effort: EFFORT,
    taskMs: TASK_MS,
    deadline,
  });
  await search.search(
    await questsFor(
      open.filter((item) => !item.isMarkerOnly),
      judged.plans,
      workers,
    ),
  );
  for (const item of open) {
    const witness = witnessAmong(search.leads, item.mutant.id);
    if (witness || !run.stop.aborted) results.addWitness(item.mutant, witness, search.runs.used);
  }
}
