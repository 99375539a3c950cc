import path from 'node:path';
import { relativeTo } from '../../files';
import type { Findings, Surroundings } from '../classes/gap-class';
import { mutantsLosingEffects } from '../coverage/lost-effects';
import type { Mutant, Verdict } from '../model';
import type { FilePlan } from '../plan/plan-file';
import type { BlockedAction } from '../probe/core/effects';
import { SessionEnded, type RunnerContext, type TestFile, type TestRunner } from '../runners/runner';
import type { Syntax } from '../plan/syntax';
import { builtStandIn } from '../coverage/built-output';
import { indexCoverage, isByChangedTest } from '../coverage/covering-tests';
import { deferral, type Deferred } from './deferred';
import { HostedJudge, type RunEvidence } from './mutant-queue';
import { KillExaminer, type KillExaminerOptions } from './kill-examiner';
import { measure } from './evidence';
import { nearestTest } from '../coverage/nearest-test';
import type { Case } from './mutant-case';
import type { BlindSpot, Reach } from '../coverage/reach';
import type { Survey } from '../baseline/measure-suite';
import { shareOut } from '../scheduling/turns';
import { isAboutDisk, isDetected, pending, stoppedAt, type Ruling } from './outcome';

/** The tests that could detect a mutant. */
export interface CoveringTests {
  covering: TestFile[];
  spot?: BlindSpot;
}

export interface JudgingJob extends Pick<KillExaminerOptions, 'ownersOf' | 'callsInto'> {
  runner: TestRunner;
  context: RunnerContext;
  syntax: Syntax;
  /** The project's files that git does not ignore. */
  listed: ReadonlySet<string>;
  strict: boolean;
  /** The others have a switch too, so that what is measured does not depend on how the work is split. */
  isWanted(mutant: Mutant): boolean;
  /** A newer run waits, so this one begins no more work. Unlike a stop, it leaves the hosts warm. */
  overtaken: AbortSignal;
  /** True if an earlier verdict holds, and has been reported. */
  recall(mutant: Mutant, grounds: CoveringTests, coveredBy: Verdict['coveredBy']): boolean;
  wasGap(mutant: Mutant): boolean;
  isVisible(mutant: Mutant): boolean;
  /** A kill that proves weak is reported a second time. */
  onVerdict(mutant: Mutant, verdict: Verdict, how: 'hosted' | 'plain', findings?: Findings): void;
  onExamined(mutant: Mutant): void;
  onNote(text: string): void;
}

const NO_SWITCH = { because: 'a mutant in the config spans more than one statement, or a declaration' };

/** Returns the mutants that no host detected, but that a test out of the hosts' sight still might. */
export async function judgeInHosts(
  job: JudgingJob,
  plans: FilePlan[],
  surveyed: Survey,
  reach: Reach,
): Promise<Deferred[]> {
  const { root } = job.context;
  const sources = new Map(plans.map((plan) => [plan.file, plan.source]));
  const deferred: Deferred[] = [];
  const losingEffects = await mutantsLosingEffects(job, plans, reach);
  const ruled = new Set<Mutant>();
  const kills: { item: Case; ruling: Ruling; kill: NonNullable<RunEvidence['kill']> }[] = [];

  const defer = (
    item: Pick<Case, 'mutant' | 'covering'>,
    spot: BlindSpot,
    more?: Partial<Deferred>,
  ): void => {
    deferred.push({ ...deferral(item, sources.get(item.mutant.file) ?? '', spot), ...more });
  };
  /** To all the tests that could detect it, as no host could tell what they do. */
  const handOver = (item: Case, because: string, withoutView?: Ruling): void => {
    ruled.add(item.mutant);
    const spot = reach.blindSpot(path.join(root, item.mutant.file), item.switch);
    const covering = item.covering.flatMap(({ baseline: { file } }) => file.members ?? file.path);
    const files = spot && !spot.files ? undefined : [...new Set([...covering, ...(spot?.files ?? [])])];
    defer(item, { ...spot, because, files }, withoutView && { withoutView });
  };
  const report = (item: Case, ruling: Ruling, findings?: Findings): void => {
    const { mutant, covering } = item;
    ruled.add(mutant);
    const isFinal = isDetected(ruling) || (ruling.status === 'Pending' && covering.length > 0);
    const spot =
      losingEffects.get(mutant) ??
      (isFinal ? undefined : reach.blindSpot(path.join(root, mutant.file), item.switch));
    const isUnreached =
      ruling.status === 'NoCoverage' && !reach.blindSpot(path.join(root, mutant.file), item.switch);
    if (spot) defer(item, spot, { findings, ifUndetected: isUnreached ? 'NoCoverage' : undefined });
    else job.onVerdict(mutant, { ...ruling, coveredBy: testsOf(covering) }, 'hosted', findings);
  };
  const onRuling = (item: Case, ruling: Ruling, { traces, kill }: RunEvidence = {}): void => {
    if (job.strict && kill && ruling.status === 'Killed' && !losingEffects.has(item.mutant))
      kills.push({ item, ruling, kill });
    report(item, ruling, { measured: traces && measure(root, item, traces) });
  };

  const onStopped = (item: Case, blocked: BlockedAction): void => {
    const ruling = stoppedAt(root, blocked);
    if (isAboutDisk(blocked))
      handOver(item, 'a mutant changes files or starts programs that the tests do not', ruling);
    else report(item, ruling);
  };

  const isRecalled = ({ mutant, covering, switch: number }: Case): boolean => {
    const spot = losingEffects.get(mutant) ?? reach.blindSpot(path.join(root, mutant.file), number);
    return job.recall(
      mutant,
      { covering: covering.map(({ baseline }) => baseline.file), spot },
      testsOf(covering),
    );
  };

  const coverage = indexCoverage(root, surveyed.hosted);
  const standIns = builtStandIns(job, plans, reach);
  const cases = plans.flatMap(({ file, mutants }) => {
    const ofFile: Case[] = [];
    for (const live of mutants) {
      if ('verdict' in live) continue;
      if (live.switch !== undefined)
        ofFile.push({ ...live, switch: live.switch, covering: coverage.get(live.switch) ?? [] });
      else if (job.isWanted(live.mutant) && !job.recall(live.mutant, { covering: [], spot: NO_SWITCH }, []))
        defer({ ...live, covering: [] }, NO_SWITCH);
    }
    const built = standIns.get(file);
    const surroundingsOf = surroundingsIn(job, file, ofFile, reach);
    const wanted = ofFile.filter((item) => job.isWanted(item.mutant) && !isRecalled(item));
    for (const item of wanted.filter(({ covering }) => covering.length === 0)) {
      if (built) report(item, pending(`The tests load the built ${built}, not this source file.`));
      else report(item, { status: 'NoCoverage' }, { surroundings: surroundingsOf(item.mutant) });
    }
    return wanted.filter(({ covering }) => covering.length > 0);
  });

  const { slots, turns } = surveyed;
  const shared = { ...job, root, slots, turns };
  try {
    await new HostedJudge({ ...shared, onRuling, onStopped, onUndecided: handOver }).judge(
      awaitedFirst(job, cases),
    );
    const examiner = new KillExaminer(shared);
    await shareOut(slots, kills, async (slot, { item, ruling, kill }) => {
      if (job.overtaken.aborted) return;
      const failures = await examiner.examine(slot, item, kill);
      if (failures) report(item, ruling, { failures });
      job.onExamined(item.mutant);
    });
  } catch (error) {
    if (!(error instanceof SessionEnded) || job.context.signal.aborted) throw error;
    const because = `the main process of ${job.runner.name} died while a mutant ran`;
    for (const item of cases) if (!ruled.has(item.mutant)) defer(item, { because });
  }
  return deferred;
}

/** Former gaps lead: those on screen, and among equals, those that a changed test reaches. */
function awaitedFirst(job: JudgingJob, cases: Case[]): Case[] {
  const gaps = new Set(cases.filter(({ mutant }) => job.wasGap(mutant)));
  const ranked = Array.from(gaps, (item) => ({
    item: { ...item, isAwaited: true },
    rank: 2 * Number(job.isVisible(item.mutant)) + Number(item.covering.some(isByChangedTest)),
  }));
  return [
    ...ranked.toSorted((a, b) => b.rank - a.rank).map(({ item }) => item),
    ...cases.filter((item) => !gaps.has(item)),
  ];
}

function testsOf(covering: Case['covering']): Verdict['coveredBy'] {
  return covering.flatMap(({ tests }) => tests);
}

/** For each file that the tests load only as build output, that output. */
function builtStandIns(job: JudgingJob, plans: FilePlan[], reach: Reach): Map<string, string> {
  const { root } = job.context;
  const used = reach.used.map((file) => relativeTo(root, file));
  const standIns = plans.flatMap(({ file }) => {
    const built = builtStandIn(root, file, used, job.listed);
    return built ? [[file, built] as const] : [];
  });
  for (const built of new Set(standIns.map(([, output]) => output))) {
    job.onNote(
      `The tests load the built ${built}, where no mutant can reach them. Import the source instead, or alias it in the test runner's config.`,
    );
  }
  return new Map(standIns.filter(([file]) => !used.includes(file)));
}

function surroundingsIn(
  job: JudgingJob,
  file: string,
  cases: Case[],
  reach: Reach,
): (mutant: Mutant) => Surroundings {
  const { root } = job.context;
  const relative = (files: string[]): string[] => files.map((test) => relativeTo(root, test));
  const known = new Map<string, Surroundings>();
  return (mutant) => {
    const earlier = known.get(mutant.symbol);
    if (earlier) return earlier;
    const loading = new Set(relative(reach.testsUsing(path.join(root, file))));
    const siblings = cases.filter((item) => item.mutant.symbol === mutant.symbol);
    const running = new Set(
      siblings.flatMap(({ covering }) => covering.flatMap(({ tests }) => tests[0]?.file ?? [])),
    );
    const owners = job.ownersOf(mutant);
    const nearest = nearestTest(file, relative(reach.testFiles), (test) => ({
      owns: owners.includes(test),
      runsFunction: running.has(test),
      loadsFile: loading.has(test),
    }));
    const runs = running.size > 0 ? 'function' : loading.size > 0 ? 'file' : 'nothing';
    known.set(mutant.symbol, { nearestTest: nearest, runs });
    return { nearestTest: nearest, runs };
  };
}
