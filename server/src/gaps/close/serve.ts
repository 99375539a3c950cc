// Runs a text as a test file, with the project's runner, and without writing it.
import path from 'node:path';
import type { Baseline, FileBaseline } from '../baseline/baseline';
import { runOnce } from '../baseline/examine';
import type { OpenSuite } from '../baseline/open-suite';
import { turnOf } from '../judge/jobs';
import type { Syntax } from '../plan/syntax';
import type { FileJob, SlotRun, WorkerSlot } from '../scheduling/worker-slot';
import type { Destination } from './templates/plan-templates';

/** The warm runner of one package. */
export interface Workers extends Pick<Baseline, 'slots' | 'turns'> {
  root: string;
  suite: OpenSuite;
  syntax: Syntax;
  stop: AbortSignal;
}

/** A runner finds only files that exist, so a new one is served in place of its model. */
export interface TestTarget extends Destination {
  baseline: FileBaseline;
}

export function servedPathOf(root: string, { file, model }: Destination): string {
  return path.join(root, model?.file ?? file);
}

/** Calls `work` with as many of the items as can be served at once, until it has had all. */
export async function whileServed<Item extends { target: TestTarget; served: string }>(
  { root, suite, syntax, stop }: Workers,
  items: Item[],
  work: (items: Item[]) => Promise<void>,
): Promise<void> {
  // The files that exist come first, as they have the better templates.
  let left = items.toSorted((a, b) => Number(!!a.target.model) - Number(!!b.target.model));
  while (left.length > 0 && !stop.aborted) {
    const texts: Record<string, string> = {};
    const now = new Set<Item>();
    for (const item of left) {
      const { file, model } = item.target;
      const served = servedPathOf(root, item.target);
      if (served in texts) continue;
      texts[served] = model
        ? await syntax('relocate', { file, text: item.served, to: model.file })
        : item.served;
      now.add(item);
    }
    await suite.withTexts(texts, () => work([...now]));
    left = left.filter((item) => !now.has(item));
  }
}

export function runIn(
  { turns }: Workers,
  slot: WorkerSlot,
  baseline: FileBaseline,
  job: FileJob,
): Promise<SlotRun> {
  return turns.take(turnOf(baseline), () =>
    baseline.canRunWarm ? runOnce(slot, job) : slot.runInNewWorker(job),
  );
}
