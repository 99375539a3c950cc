import { realpath, rm } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { loadConfig, type Config } from '../../config';
import { Refusal } from '../../refusal';
import { plural } from '../../text';
import { readTree } from '../cache/tree';
import { ChangeScope } from '../coverage/change-scope';
import { NoTests } from '../baseline/refusals';
import { KeptPackages } from './kept-packages';
import type { GapRequest, GapRun } from '../model';
import { authoredIn } from '../mutants/authored';
import { PackageRun } from './package-run';
import { openReportFolder } from '../report/store';
import { RunInProgress, type RunServices } from './run-in-progress';
import { assignRunners, noRunner } from '../runners/detect';
import type { TestRunner } from '../runners/runner';
import { makeScratch } from '../scratch';
import { defaultSources, select, type Selection } from '../plan/select';

const MAX_DEFAULT_WORKERS = 8;

export function workersFor(config: Config): number {
  return config.gaps.workers ?? Math.min(availableParallelism(), MAX_DEFAULT_WORKERS);
}

/** Finds the gaps in the request's targets, and merges them into the stored results. */
export async function runGaps(
  givenRoot: string,
  request: GapRequest,
  services: RunServices,
): Promise<GapRun> {
  // Runners report real paths.
  const root = await realpath(givenRoot);
  const kept = services.kept ?? new KeptPackages();
  const [tree, config] = await Promise.all([readTree(root, kept.tree), loadConfig(root)]);
  kept.tree = tree;
  const selections = select(root, [...tree.listed], config, request.targets);
  const { runners, without } = await assignRunners(
    root,
    selections.map(({ file }) => file),
    (request.runner ?? request.command) === undefined ? config.gaps : request,
  );
  if (runners.size === 0) throw await noRunner(root, without[0] && path.dirname(without[0]));
  const scope = request.since === undefined ? undefined : await ChangeScope.since(root, request.since);
  // Now, so that no run is lost to a folder that cannot be written.
  await openReportFolder(root, request.out);

  const scratch = await makeScratch();
  const context = {
    root,
    scratch,
    node: request.node,
    signal: services.signal,
    isBackground: kept.limit > 0,
  };
  const run = new RunInProgress(
    context,
    {
      ...request,
      scope,
      workers: request.workers ?? workersFor(config),
      authored: authoredIn(root, config),
      sources: new Set(defaultSources([...tree.listed], config)),
    },
    services,
    tree,
    kept,
  );
  if (without.length > 0)
    run.record.note(
      `Left out ${plural(without.length, 'file')} in packages with no supported test runner, such as ${without[0]}.`,
    );
  run.record.leaveOut(without, 'Its package has no supported test runner.');
  const unfinished = new Map(runners);
  const finish = (isWhole: boolean): Promise<GapRun> => {
    run.record.leaveOut([...unfinished.values()].flat(), 'The run ended before this file was judged.');
    return run.finish(isWhole);
  };
  try {
    const untested: Refusal[] = [];
    for (const [runner, files] of runners) {
      const own = new Set(files.filter((file) => scope?.mayBearOn(file) ?? true));
      if (own.size === 0) unfinished.delete(runner);
      if (own.size === 0 || run.isStopped) continue;
      await judgeWith(
        run,
        runner,
        selections.filter(({ file }) => own.has(file)),
      ).catch((error: unknown) => {
        if (!(error instanceof NoTests) || untested.push(error) === runners.size) throw error;
        run.record.leaveOut(files, error.message);
      });
      if (!run.isStopped) unfinished.delete(runner);
    }
    for (const { message } of untested) run.record.note(`Left out a package: ${message}`);
    if (isOnEverything(request) && request.mutantId === undefined && !scope) run.judgeOrphans();
    if (request.mutantId !== undefined && run.record.judged === 0) {
      throw new Refusal(
        `No mutant has the id "${request.mutantId}" in the code as it is now.`,
        'Run "ts-oracle gaps" for the current ids.',
      );
    }
  } catch (error) {
    if (!run.isStopped) {
      // The verdicts of earlier packages are not lost to a later one.
      if (run.record.judged > 0) await finish(false);
      throw error;
    }
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
  return finish(true);
}

function isOnEverything({ targets }: GapRequest): boolean {
  return targets.length === 0 || targets.some((target) => target.path === '');
}

async function judgeWith(run: RunInProgress, runner: TestRunner, selections: Selection[]): Promise<void> {
  const own = await run.kept.take(runner, run.context, run.request.workers);
  const part = new PackageRun(run, runner, selections, own);
  run.inputJudges.push((file, earlier) => part.hasInputs(file, earlier));
  await part.judge().finally(() => run.kept.keep(runner.folder, own));
}
