import childProcess, { ChildProcess } from 'node:child_process';
import workerThreads, { type Worker, type WorkerOptions } from 'node:worker_threads';
import { attempt } from '../../core/attempt';
import { GUARD_VARIABLE } from '../../core/effects';
import { intercept, isObject } from '../../core/intercept';
import { toPath, toRealPath } from '../paths';
import { preloadVariables } from '../preload-variables';
import { endTree, IS_WINDOWS, PARENT_VARIABLE } from '../windows-processes';
import type { GuardedRun } from './guarded-run';
import { checkInput, checkProgram, isUnguarded, type Program } from './program-calls';
import { belongsToRun } from './run-processes';

// Taken at load, as tests replace them.
const kill = process.kill.bind(process);
const { getEnvironmentData, setEnvironmentData } = workerThreads;

/** Guards the processes and threads that this thread starts or signals, and has each Node among them guard itself. */
export class Children {
  /** Added to the environment of each child, even of one that is given its own. */
  variables: Record<string, string> = {};
  private processes: ChildProcess[] = [];
  private threads: Worker[] = [];
  /** On Windows, the running children whose own children nothing else could find once they have ended. */
  private readonly trees = new Map<ChildProcess, { isDetached: boolean }>();

  constructor(private readonly current: () => GuardedRun) {
    this.guardSpawn();
    this.guardWaiting();
    this.guardThreads();
    const leadsOnWindows =
      IS_WINDOWS && workerThreads.isMainThread && process.env[PARENT_VARIABLE] === String(process.ppid);
    if (leadsOnWindows) process.on('exit', () => this.endGroup());
    intercept(process, 'kill', (proceed, [pid, signal]) => {
      if (signal !== 0) checkSignal(current(), Number(pid));
      if (leadsOnWindows && pid === process.pid && signal !== 0) this.endGroup();
      return proceed();
    });
    intercept(process, 'execve', (proceed, [file, args, env]) => {
      const program = programOf(file, [args ?? []].flat().slice(1), { env });
      return proceed([file, args, this.check(program)]);
    });
  }

  /** For a program that is not started through `node:child_process`. Returns the environment to start it with. */
  checked(file: unknown, args: unknown[], options: Record<string, unknown>): Record<string, unknown> {
    return this.check(programOf(file, args, options));
  }

  /** The environment of a thread that is not started through `node:worker_threads`. */
  forThread(env: Record<string, unknown> = process.env): Record<string, unknown> {
    this.current().journal.open();
    return this.withVariables(env);
  }

  /** The children that a test worker has started so far belong to its set-up, and stay. */
  forget(): void {
    this.processes = [];
    this.threads = [];
  }

  /** Ends the processes that are left. False if a thread is, which only ending this process would clear. */
  release(): boolean {
    this.endTrees(this.processes);
    for (const child of this.processes.splice(0)) child.kill('SIGKILL');
    return !this.threads.splice(0).some((thread) => thread.threadId >= 0);
  }

  /** What is detached stays until the journal is closed, as on other systems. */
  private endGroup(): void {
    this.endTrees([...this.trees].flatMap(([child, { isDetached }]) => (isDetached ? [] : child)));
  }

  private endTrees(children: ChildProcess[]): void {
    for (const child of children) if (this.trees.delete(child) && child.pid !== undefined) endTree(child.pid);
  }

  private guardSpawn(): void {
    intercept(ChildProcess.prototype, 'spawn', (proceed, [options], child) => {
      if (!isObject(options) || !(child instanceof ChildProcess)) return proceed();
      const run = this.current();
      const env = fromPairs([options.envPairs ?? []].flat());
      const [, ...args] = [options.args ?? []].flat().map(String);
      // Node has put the shell before the command line by now.
      const program = options.shell
        ? programOf(args.at(-1)?.replace(/^"(.*)"$/s, IS_WINDOWS ? '$1' : '$&'), [], {
            ...options,
            env,
          })
        : programOf(options.file, args, { ...options, env });
      options.envPairs = Object.entries(this.check(program)).map((pair) => pair.join('='));
      const result = proceed();
      this.processes.push(child);
      const isDetached = Boolean(options.detached);
      follow(run, child, isDetached, isUnguarded(program) ? child.spawnfile : undefined);
      if (IS_WINDOWS && isUnguarded(program)) {
        this.trees.set(child, { isDetached });
        child.prependOnceListener('exit', () => this.trees.delete(child));
      }
      for (const name of ['write', 'end'])
        intercept(child.stdin ?? {}, name, (send, [input]) => (checkInput(run, program, input), send()));
      return result;
    });
  }

  private guardWaiting(): void {
    for (const name of ['spawnSync', 'execSync', 'execFileSync']) {
      intercept(childProcess, name, (proceed, args) => {
        const index = name !== 'execSync' && (Array.isArray(args[1]) || args.length > 2) ? 2 : 1;
        const options = isObject(args[index]) ? args[index] : {};
        const shell = name === 'execSync' || options.shell;
        const program = programOf(args[0], index === 2 ? [args[1] ?? []].flat() : [], { ...options, shell });
        const env = this.check(program);
        checkInput(this.current(), program, options.input);
        return proceed([...args.slice(0, index), { ...options, env }]);
      });
    }
  }

  private guardThreads(): void {
    const construct = (
      target: typeof Worker,
      [file, options]: [string, WorkerOptions?],
      subclass: Function,
    ): Worker => {
      const { journal, settings } = this.current();
      journal.open();
      const given = options?.env ?? process.env;
      const env = typeof given === 'symbol' ? given : this.withVariables(given);
      // This also reaches a thread that shares our environment.
      const before = getEnvironmentData(GUARD_VARIABLE);
      setEnvironmentData(GUARD_VARIABLE, settings.journal);
      try {
        const thread: Worker = Reflect.construct(target, [file, { ...options, env }], subclass);
        this.threads.push(thread);
        return thread;
      } finally {
        setEnvironmentData(GUARD_VARIABLE, before);
      }
    };
    Reflect.set(workerThreads, 'Worker', new Proxy(workerThreads.Worker, { construct }));
  }

  /** Returns the environment to start it with. */
  private check(program: Program): Record<string, unknown> {
    const run = this.current();
    if (run.hasEnded || run.isSealed) run.block({ kind: 'program', subject: program.file });
    run.usesSharedResources = true;
    run.journal.note({ event: 'started', isUnguarded: checkProgram(run, program) });
    return this.withVariables(program.env);
  }

  private withVariables(env: Record<string, unknown>): Record<string, unknown> {
    const ours = preloadVariables().NODE_OPTIONS;
    const theirs = typeof env.NODE_OPTIONS === 'string' ? env.NODE_OPTIONS : '';
    return {
      ...env,
      ...this.variables,
      NODE_OPTIONS: theirs.includes(ours) ? theirs : `${ours} ${theirs}`.trim(),
      [GUARD_VARIABLE]: this.current().settings.journal,
    };
  }
}

function programOf(file: unknown, args: unknown[], { cwd, env, shell }: Record<string, unknown>): Program {
  return {
    file: typeof file === 'string' ? file : '',
    args: args.map(String),
    folder: toRealPath(toPath(cwd) ?? toPath('.') ?? ''),
    env: { ...(isObject(env) ? env : process.env) },
    isForShell: Boolean(shell),
  };
}

/** The id of a process that has ended may be given to another, which must not be ended with the run. */
function follow({ journal }: GuardedRun, child: ChildProcess, isDetached: boolean, program?: string): void {
  const { pid } = child;
  if (pid === undefined) return;
  journal.note({ event: 'started', pid, isDetached, program });
  if (!isDetached) return;
  child.prependOnceListener('exit', () => {
    try {
      if (IS_WINDOWS || !exists(-pid)) journal.note({ event: 'ended', pid });
    } catch {
      // The run has been cleaned up.
    }
  });
}

/** A negative id stands for a group of processes, 0 for our own group, and -1 for all of the user's. */
function checkSignal(run: GuardedRun, pid: number): void {
  if (pid === 0 || run.journal.refresh().pids.has(Math.abs(pid)) || !exists(pid)) return;
  if (belongsToRun(Math.abs(pid), run.settings.journal)) return;
  // Elsewhere a daemon of the tests shows as an id that differs from run to run.
  const target = pid === process.ppid ? 'parent' : pid === -1 ? 'all' : pid < 0 ? 'group' : 'process';
  run.call({ kind: 'signal', words: [target, String(pid)], paths: [] }, { subject: String(pid) });
}

function exists(pid: number): boolean {
  return attempt(() => kill(pid, 0)) ?? false;
}

function fromPairs(pairs: unknown[]): Record<string, string> {
  // On Windows a name can itself start with `=`.
  const split = (pair: string): [string, string] => [
    pair.slice(0, pair.indexOf('=', 1)),
    pair.slice(pair.indexOf('=', 1) + 1),
  ];
  return Object.fromEntries(pairs.map(String).map(split));
}
