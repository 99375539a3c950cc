// Where many test files run as one, a kill should not wait for all those before its own.
import { withSlashes } from '../../files';
import { groupBy } from '../../group-by';
import { getOrAdd } from '../../get-or-add';
import { reachesAny, type FileBaseline } from '../baseline/baseline';
import { areAlike, baselineOf } from '../baseline/examine';
import type { MutantCase } from '../coverage/mutant-case';
import { stemOf } from '../coverage/nearest-test';
import { blockedActionIn } from '../probe/core/effects';
import type { TestFile } from '../runners/runner';
import type { SlotRun } from '../scheduling/worker-slot';
import { tryFile, type FileFailure, type FileTrial } from './file-trial';
import { controlJob, turnOf } from './jobs';

const MAX_PARTS = 3;

/** For as long as the baseline of the whole holds. A part that cannot run alone has none. */
const baselines = new WeakMap<FileBaseline, Map<TestFile, Promise<FileBaseline | undefined>>>();

/** Runs the likeliest parts of the trial's test file alone, up to a failure. A pass proves nothing about the whole. */
export async function killByAPart(
  trial: FileTrial,
): Promise<(FileFailure & { baseline: FileBaseline }) | undefined> {
  const measured = getOrAdd(baselines, trial.baseline, () => new Map());
  const own = new Set([trial.item.switch ?? -1]);
  for (const part of likelyParts(trial.baseline, trial.item)) {
    const baseline = await getOrAdd(measured, part, () => measureAlone(trial, part));
    if (!baseline || !reachesAny(baseline.recordings[0], own)) continue;
    const outcome = await tryFile({ ...trial, baseline });
    if (outcome.kind === 'failed') return { ...outcome, baseline };
  }
  return undefined;
}

/** Those with the source's name, and then those with the most tests that reach the mutant. */
function likelyParts(
  { file, recordings }: FileBaseline,
  { mutant, switch: number = -1 }: MutantCase,
): TestFile[] {
  if (!file.parts) return [];
  const reaching = groupBy(recordings[0]?.tests ?? [], (test) =>
    test.switches.includes(number) ? [test.file] : [],
  );
  const rankOf = ({ path }: TestFile): number =>
    stemOf(withSlashes(path)) === stemOf(mutant.file)
      ? Number.MAX_SAFE_INTEGER
      : (reaching.get(path)?.length ?? 0);
  return file.parts
    .filter((part) => rankOf(part) > 0)
    .toSorted((a, b) => rankOf(b) - rankOf(a))
    .slice(0, MAX_PARTS);
}

/** Mutants have run in this worker, so the part may do only what the whole does. */
async function measureAlone(
  { slot, turns, baseline: whole }: FileTrial,
  part: TestFile,
): Promise<FileBaseline | undefined> {
  const job = { ...controlJob(whole), file: part, setAside: [], records: true };
  const runs: SlotRun[] = [];
  while (runs.length < 2) {
    const run = await turns.take(turnOf(whole), () => slot.runWarm(job));
    if (run.failure || blockedActionIn(run.effects)) return undefined;
    runs.push(run);
  }
  const { learner, isExclusive, history } = whole;
  if (!areAlike(runs) || history.isFlaky) return undefined;
  return { ...baselineOf(part, runs, true), learner, isExclusive };
}
