import { AsyncLocalStorage } from 'node:async_hooks';
import { getEnvironmentData, isMainThread } from 'node:worker_threads';
import { GUARD_VARIABLE, SETTINGS_FILE, type Effect, type GuardSettings } from '../../core/effects';
import { intercept } from '../../core/intercept';
import { threadInputs } from '../inputs/thread-inputs';
import { paths } from '../paths';
import { existsSync, readFileSync } from '../real-fs';
import { IS_WINDOWS, markAsRunning } from '../windows-processes';
import { guardAddons } from './addons';
import { Children } from './children';
import { GuardedRun } from './guarded-run';
import { Network } from './network';
import { hashVariables } from './program-calls';
import { now } from './run-journal';
import { guardWrites } from './writes';

const KEY = Symbol.for('ts-oracle.guard');

/** Intercepts the side effects of one thread: on files, programs, servers and native code. */
export class Guard {
  readonly children: Children;
  private readonly network: Network;
  /** The run that covers the process. In a test worker, it covers what happens before the first job. */
  private readonly first: GuardedRun;
  private run: GuardedRun;
  /** In a process that works for several runs at once, the one that it is working for. */
  private readonly scoped = new AsyncLocalStorage<GuardedRun>();
  private exitHooks = exitHooks();
  private inherited?: GuardSettings['inherited'];

  private constructor(settings: GuardSettings) {
    this.first = this.run = new GuardedRun(settings);
    const current = (): GuardedRun => this.current;
    guardWrites(current);
    guardAddons(current);
    this.children = new Children(current);
    this.network = new Network(current);
  }

  /** Before any other module loads, as one may keep the functions that it finds. */
  static install(): Guard | undefined {
    const journal = getEnvironmentData(GUARD_VARIABLE) ?? process.env[GUARD_VARIABLE];
    if (typeof journal !== 'string') return undefined;
    if (IS_WINDOWS && isMainThread) markAsRunning(journal);
    const file = paths.join(journal, SETTINGS_FILE);
    // Its run has been cleaned up, and nothing would undo what this process does.
    if (!existsSync(file)) process.exit(1);
    const guard = new Guard(JSON.parse(readFileSync(file, 'utf8')));
    Object.defineProperty(globalThis, KEY, { value: guard });
    return guard;
  }

  /** The guard that the preload, a separate bundle, has installed. */
  static shared(): Guard {
    return Reflect.get(globalThis, KEY);
  }

  /** For the guards of a runtime that has more than Node's modules. */
  get current(): GuardedRun {
    return this.scoped.getStore() ?? this.run;
  }

  get usesSharedResources(): boolean {
    return this.run.usesSharedResources;
  }

  /** Whether code has left clean-up for the end of the process, which a test worker never reaches. */
  get awaitsExit(): boolean {
    return exitHooks().some((hook) => !this.exitHooks.includes(hook));
  }

  get refusals(): number {
    return this.run.refusals;
  }

  /** Allows nothing but new files in the temp folder. Returns a function that undoes it. */
  seal(): () => void {
    const { run } = this;
    run.isSealed = true;
    return () => (run.isSealed = false);
  }

  note(effect: Effect): void {
    if (!this.run.hasEnded) this.run.journal.note(effect);
  }

  /** For a test worker: a test that ends the process with 0 may pass a fresh run. */
  noteExits(): void {
    intercept(process, 'reallyExit', (proceed, [code]) => {
      this.note({ event: 'exited', code: Number(code) });
      return proceed();
    });
  }

  newRun(job: Pick<GuardSettings, 'journal' | 'footprint'>): GuardedRun {
    this.inherited ??= hashVariables(threadInputs()?.variables ?? process.env);
    return new GuardedRun(
      { ...this.first.settings, ...job, inherited: this.inherited, startedAt: now() },
      this.first,
    );
  }

  /** Holds `work`, and all that it starts, to `run`. */
  during<Result>(run: GuardedRun, work: () => Result): Result {
    return this.scoped.run(run, work);
  }

  /** Starts one job of a test worker. */
  begin(job: Pick<GuardSettings, 'journal' | 'footprint'>): void {
    this.run = this.newRun(job);
    this.exitHooks = exitHooks();
    this.children.forget();
    this.network.forget();
  }

  /** Ends the processes that the job has left. False if something stays that only ending the test worker would clear. */
  release(): boolean {
    return [this.children.release(), this.network.release()].every(Boolean);
  }

  end(): void {
    this.release();
    this.run.hasEnded = true;
  }
}

/** The package signal-exit replaces `emit`, and adds no listener. */
function exitHooks(): unknown[] {
  return [...process.listeners('exit'), Reflect.get(process, 'emit')];
}
