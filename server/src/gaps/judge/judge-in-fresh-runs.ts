import { findSandbox } from '../confine/sandbox';
import { effectsOf, usesServer } from '../probe/core/effects';
import { isProjectFile } from '../probe/node/paths';
import type { FreshRun, RunnerContext, TestRunner } from '../runners/runner';
import { BASELINE_LIMIT_MS } from '../baseline/measure-files';
import { PlainTrials, type PlainCase } from './fresh-trials';
import { failingBaseline } from '../baseline/refusals';
import { shareOut } from '../scheduling/turns';
import { isAboutDisk, stoppedAt, type Ruling } from './outcome';

interface PlainOptions<Item> {
  workers: number;
  guessesKillers?: boolean;
  onRuling(item: Item, ruling: Ruling): void;
}

/** Runs the plain command with no mutant, and refuses to go on if it fails. */
export async function plainBaseline(
  runner: TestRunner,
  context: RunnerContext,
  files?: string[],
): Promise<FreshRun> {
  const run = await runner.runFresh(context, { served: {}, files, limitMs: BASELINE_LIMIT_MS });
  if (run.failure) throw await failingBaseline(context, runner, run.failure);
  return run;
}

/** Judges by the project's own command, which shares nothing with the hosts: for real, or else in a disposable sandbox. */
export async function judgePlainly<Item extends PlainCase>(
  runner: TestRunner,
  context: RunnerContext,
  cases: Item[],
  options: PlainOptions<Item>,
): Promise<void> {
  const forView = new Map(cases.flatMap((item) => (item.withoutView ? [[item, item.withoutView]] : [])));
  const isOfProject = (file: string): boolean => isProjectFile(context.root, file);
  const real = cases.filter((item) => !forView.has(item));
  if (real.length > 0) {
    const files = filesOf(real);
    const baseline = await plainBaseline(runner, context, files);
    const trials = new PlainTrials({ ...options, runner, context, files, baseline });
    await shareOut(Array.from({ length: options.workers }), real, async (_, item) => {
      const outcome = await trials.judge(item);
      if ('ruling' in outcome) options.onRuling(item, outcome.ruling);
      else if ('blocked' in outcome) {
        const ruling = stoppedAt(context.root, outcome.blocked);
        if (isAboutDisk(outcome.blocked)) forView.set(item, ruling);
        else options.onRuling(item, ruling);
      }
    });
    // A program that the tests start may have built the last mutant. This also shows that no kill was due to that.
    const startsPrograms = effectsOf(baseline.effects, 'started').some(({ isUnguarded }) => isUnguarded);
    if (startsPrograms && baseline.written.some(isOfProject)) await plainBaseline(runner, context, files);
  }
  if (forView.size > 0) await judgeInView(runner, context, forView, options);
}

/** `cases` has the ruling of each for where the sandbox cannot give one. */
async function judgeInView<Item extends PlainCase>(
  runner: TestRunner,
  context: RunnerContext,
  cases: Map<Item, Ruling>,
  options: PlainOptions<Item>,
): Promise<void> {
  const sandbox = await findSandbox(context.root);
  const files = filesOf([...cases.keys()]);
  const baseline =
    sandbox && (await runner.runFresh(context, { served: {}, files, sandbox, limitMs: BASELINE_LIMIT_MS }));
  const trials = baseline && new PlainTrials({ ...options, runner, context, files, baseline, sandbox });
  // The tests may need what the sandbox hides.
  const isTrue = trials && !baseline.failure && !usesServer(baseline.effects);
  await shareOut(Array.from({ length: options.workers }), [...cases], async (_, [item, otherwise]) => {
    const outcome = isTrue ? await trials.judge(item) : undefined;
    options.onRuling(item, outcome && 'ruling' in outcome ? outcome.ruling : otherwise);
  });
}

function filesOf(cases: PlainCase[]): string[] | undefined {
  const all = cases.flatMap((item) => item.stages);
  return all.includes(undefined) ? undefined : [...new Set(all.flatMap((stage) => stage ?? []))];
}
