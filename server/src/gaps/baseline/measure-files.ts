// Runs test files in test workers with no mutant on.
import { relativeTo } from '../../files';
import { groupBy } from '../../group-by';
import type { GapEvent } from '../model';
import type { TestFile } from '../runners/runner';
import { shareOut, type Turn } from '../scheduling/turns';
import type { SlotRun } from '../scheduling/worker-slot';
import { reachesAny, type Baseline, type BrokenFile, type FileBaseline, type TestRequest } from './baseline';
import { baselineJob, runOnce } from './examine';
import { examineOrSetAside } from './set-aside';

export async function measureFiles(
  root: string,
  { files, open }: Pick<TestRequest, 'open'> & { files: TestFile[] },
  { slots, turns, session: { serial } }: Pick<Baseline, 'slots' | 'turns' | 'session'>,
  emit: (event: GapEvent) => void,
): Promise<(FileBaseline | BrokenFile)[]> {
  const runs = new Map<TestFile, SlotRun[]>();
  const turnFor = (isExclusive = false): Turn => (isExclusive || serial ? 'exclusive' : 'parallel');
  const progress = (): void =>
    emit({ kind: 'progress', phase: 'baseline', done: runs.size, total: files.length });
  progress();
  // A small group has a set-up of its own, which tends to be slow, and must not be what the run ends by waiting for.
  const byGroup = [...groupBy(files, ({ group }) => [group]).values()]
    .toSorted((a, b) => a.length - b.length)
    .flat();
  await shareOut(slots, byGroup, async (slot, file) => {
    const job = baselineJob(file);
    const first = await turns.take(turnFor(), () => runOnce(slot, job));
    const more =
      !first.failure && reachesAny(first.recording, open)
        ? [await turns.take(turnFor(first.usesSharedResources), () => runOnce(slot, job))]
        : [];
    runs.set(file, [first, ...more]);
    if (!first.failure)
      emit({ kind: 'baseline', file: relativeTo(root, file.path), tests: first.testsRun, ms: first.ms });
    progress();
  });

  const measured: (FileBaseline | BrokenFile)[] = [];
  await shareOut(slots, [...runs], async (slot, [file, firstRuns]) => {
    // Another test file may have caused a failure, by taking a port, a path or the CPU.
    const mayBeDisturbed = firstRuns.some(
      ({ usesSharedResources, failure }) => usesSharedResources || (failure && failure.kind !== 'error'),
    );
    const found = await turns.take(mayBeDisturbed || serial ? 'alone' : 'parallel', () =>
      examineOrSetAside({ slot, job: baselineJob(file), mayBeDisturbed }, firstRuns),
    );
    // A project that runs its files one at a time shares something between them, even if we saw nothing.
    measured.push('recordings' in found ? { ...found, isExclusive: found.isExclusive || serial } : found);
  });
  return measured;
}
