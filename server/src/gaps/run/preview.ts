// Where many test files run as one, shows what survives the nearest of them before the whole has run.
import { relativeTo } from '../../files';
import type { FileBaseline } from '../baseline/baseline';
import { baselineOf } from '../baseline/examine';
import { FootprintLearner } from '../confine/footprint';
import { stemOf } from '../coverage/nearest-test';
import { Reach } from '../coverage/reach';
import { judgeInWorkers } from '../judge/judge-in-workers';
import type { FilePlan } from '../plan/plan-file';
import { blockedActionIn } from '../probe/core/effects';
import type { TestFile } from '../runners/runner';
import { shareOut } from '../scheduling/turns';
import type { SlotRun, WorkerSlot } from '../scheduling/worker-slot';
import type { PackageRun } from './package';
import { selectTests } from './select-tests';
import type { KnownTests, TestChoice } from './test-choice';

/** A preview that takes longer is of no use. */
const LIMIT_MS = 30_000;

/** It gives no verdict, not even a kill: what an earlier file leaves behind can hide a mutant. */
export async function previewByParts(
  pkg: PackageRun,
  tests: TestChoice,
  known: KnownTests,
  wanted: FilePlan[],
): Promise<void> {
  const { root, services } = pkg.run;
  const { slots, turns } = known;
  const stems = new Set(wanted.map(({ file }) => stemOf(file)));
  const named = known.others
    .flatMap(({ parts = [] }) => parts)
    .filter((part) => stems.has(stemOf(relativeTo(root, part.path))));
  const files: FileBaseline[] = [];
  await shareOut(slots, named, async (slot, part) => {
    const alone = await turns.take(known.session.serial ? 'exclusive' : 'parallel', () =>
      measureAlone(slot, part),
    );
    if (alone) files.push({ ...alone, isExclusive: alone.isExclusive || known.session.serial });
  });
  if (files.length === 0) return;
  const baseline = { ...known, files, broken: [] };
  const cases = await selectTests(pkg, tests.plans, {
    baseline,
    reach: new Reach(root, baseline, []),
    wanted,
  });
  const covered = cases.flatMap((item) =>
    item.covering.length > 0 ? { ...item, blindSpot: undefined } : [],
  );
  await judgeInWorkers(covered, { ...services, root, slots, turns, strict: false }, (item, result) => {
    if (result.outcome.status === 'Survived') pkg.results.addProvisional(item, result);
  });
}

/** The test command never runs it without the files before it, so it is guarded, and may write only to the temp folder. */
async function measureAlone(slot: WorkerSlot, part: TestFile): Promise<FileBaseline | undefined> {
  const job = { file: part, footprint: new FootprintLearner([]).footprint, records: true, limitMs: LIMIT_MS };
  const runs: SlotRun[] = [];
  while (runs.length < 2) {
    const run = await slot.runWarm(job);
    if (run.failure || blockedActionIn(run.effects)) {
      // The next run is not guarded, and must not go on from what this one has left.
      slot.replaceWorker(part);
      return undefined;
    }
    runs.push(run);
  }
  return baselineOf(part, runs, true);
}
