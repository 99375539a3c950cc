// Reads the project, and finds the files that the request is about and the test runner of each.
import { realpath } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { loadConfig, type Config } from '../../config';
import { Acceptances } from '../accepted/acceptances';
import { readTestFiles } from '../cache/inputs';
import { readTree, type Tree } from '../cache/tree';
import { ChangeScope } from '../coverage/change-scope';
import type {
  BaselineOutcome,
  CloseResult,
  GapEvent,
  GapRequest,
  GapRun,
  Mutant,
  ProveResult,
} from '../model';
import { authoredIn, type AuthoredMutant } from '../mutants/authored';
import { readOwnerships } from '../plan/ownerships';
import { defaultSources, select, type Selection } from '../plan/select';
import type { Syntax } from '../plan/syntax';
import type { ResultsUpdate } from '../report/merge';
import { openReportFolder } from '../report/store';
import { assignRunners, noRunner } from '../runners/detect';
import type { TestRunner } from '../runners/runner';
import { PackagePool } from './package-pool';
import { commandWithTests, LEFT_OUT, NOTES } from './messages';
import { Collector } from './collector';
import { withTimeLeft } from './time-left';
import type { Compiler } from './type-check';

const MAX_DEFAULT_WORKERS = 8;

/** What a run needs of the workspace. */
export interface RunServices {
  /** Stops the run at once. */
  signal: AbortSignal;
  /** A newer run waits. This one ends once its current mutants are judged, so that its test workers stay warm. */
  superseded?: AbortSignal;
  /** The id of this build of TS Oracle. What another build has cached is not used. */
  build: string;
  pool?: PackagePool;
  /** Whether the user has the mutant on screen. */
  isVisible?: (mutant: Mutant) => boolean;
  emit: (event: GapEvent) => void;
  /** `folder` is the package's, root-relative. */
  onBaseline: (folder: string, outcome: BaselineOutcome) => Promise<void>;
  save: (update: ResultsUpdate) => Promise<Pick<GapRun, 'reports' | 'since'>>;
  syntax: Syntax;
  compilerErrors: Compiler['errorsIn'];
  compilerInputs: Compiler['inputsOf'];
}

export interface PackageTarget {
  runner: TestRunner;
  files: string[];
  /** What to judge of those files. With --since, a file that the change cannot affect has no selection. */
  selections: Selection[];
}

/** What the stages of all packages share. */
export interface Run {
  root: string;
  request: GapRequest;
  services: RunServices;
  /** The run was stopped or superseded. */
  stop: AbortSignal;
  tree: Tree;
  packages: PackageTarget[];
  /** Those that have something to judge, until each is finished. */
  unfinished: Set<PackageTarget>;
  /** With --since: what has changed. */
  changeScope?: ChangeScope;
  /** The globs of the test files that count; absent for all. */
  tests?: string[];
  workers: number;
  usesCache: boolean;
  authored: AuthoredMutant[];
  accepted: Acceptances;
  /** The files that a run on everything would take. */
  sources: ReadonlySet<string>;
  /** The text of each test file, and the `@owns` comments in them. Both are read while the first runner starts. */
  testTexts: Promise<Map<string, string>>;
  owners: ReturnType<typeof readOwnerships>;
  pool: PackagePool;
  collector: Collector;
  /** By `performance.now()`. */
  startedAt: number;
  /** What `close` or `prove` has come to so far. `reasons` says why each mutant that was searched would stay open. */
  closing: Pick<CloseResult, 'closed' | 'edits'> & {
    reasons: Map<string, string>;
    spentMs: number;
    proof?: ProveResult;
  };
}

export async function prepare(givenRoot: string, request: GapRequest, given: RunServices): Promise<Run> {
  const startedAt = performance.now();
  const services = { ...given, emit: withTimeLeft(given.emit) };
  services.emit({ kind: 'progress', phase: 'read', done: 0, total: 0 });
  const { signal, superseded, syntax, pool = new PackagePool() } = services;
  // Runners report real paths.
  const root = await realpath(givenRoot);
  const [tree, config] = await Promise.all([readTree(root, pool.tree), loadConfig(root)]);
  pool.tree = tree;
  const selections = select(root, [...tree.listed], config, request.targets);
  const choice = overridesRunner(request) ? request : config.gaps;
  const tests = request.tests ?? config.gaps.tests;
  if (tests && choice.command !== undefined) throw commandWithTests();
  const { runners, without } = await assignRunners(
    root,
    selections.map(({ file }) => file),
    choice,
  );
  if (runners.size === 0) throw await noRunner(root, without[0] && path.dirname(without[0]));
  const changeScope = request.since === undefined ? undefined : await ChangeScope.since(root, request.since);
  // Fail now if the folder cannot be written, and not after all the work.
  await openReportFolder(root, request.out);

  const collector = new Collector(services.emit);
  if (without.length > 0) collector.note(NOTES.withoutRunner(without));
  collector.leaveOut(without, LEFT_OUT.noRunner);
  const packages = Array.from(runners, ([runner, files]) => {
    const affected = new Set(files.filter((file) => changeScope?.mayAffect(file) ?? true));
    return { runner, files, selections: selections.filter(({ file }) => affected.has(file)) };
  });
  const testTexts = readTestFiles(root, tree.listed);
  const owners = testTexts.then((texts) => readOwnerships(texts, { root, listed: tree.listed, syntax }));
  // The stage that awaits it reports a failure.
  owners.catch(() => undefined);
  return {
    root,
    request,
    services,
    tree,
    packages,
    unfinished: new Set(packages.filter((pkg) => pkg.selections.length > 0)),
    changeScope,
    tests,
    testTexts,
    owners,
    pool,
    collector,
    startedAt,
    closing: { closed: [], edits: [], reasons: new Map(), spentMs: 0 },
    stop: AbortSignal.any(superseded ? [signal, superseded] : [signal]),
    workers: request.workers ?? workersFor(config),
    usesCache: !request.fresh && request.mutantId === undefined,
    authored: authoredIn(root, config),
    accepted: new Acceptances(config.gaps.accepted),
    sources: new Set(defaultSources([...tree.listed], config)),
  };
}

export function workersFor(config: Config): number {
  return config.gaps.workers ?? Math.min(availableParallelism(), MAX_DEFAULT_WORKERS);
}

/** Whether the request chooses a runner or a command in place of the project's own. */
export function overridesRunner({ runner, command }: GapRequest): boolean {
  return (runner ?? command) !== undefined;
}

export function isOnEverything({ targets, mutantId, since }: GapRequest): boolean {
  const isWholeRoot = targets.length === 0 || targets.some((target) => target.path === '');
  return isWholeRoot && mutantId === undefined && since === undefined;
}
