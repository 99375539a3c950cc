// Watches a thread from its start, so that it also sees what a config or a set-up file reads.
import Module, { syncBuiltinESMExports } from 'node:module';
import { intercept, isObject } from '../../core/intercept';
import { SOCKET_VARIABLE } from '../../core/protocol';
import { isForProject, nearFrames } from '../callers';
import { interceptReads } from '../file-reads';
import { paths } from '../paths';
import { watchClock, watchDetachedNow } from './clock-use';
import { missedPaths } from './failed-imports';
import { INPUT_LOG_VARIABLE, INPUT_WATCH, openInputLog } from './input-log';
import { isInPackage, type InputListener } from './input-names';
import { watchEnvFiles, watchLists, watchLookups, type OnUse } from './path-use';
import { watchHomeFolder, watchVariables } from './variable-use';

/** Holds the id of the process, by which its threads know that they are part of a test worker. */
const WORKER_VARIABLE = 'TS_ORACLE_WORKER';

/** What is read during a run goes to that run, and everything else to the suite's input log. */
export class InputWatch implements InputListener {
  /** For our own code, whose reads need no check. */
  readonly variables = process.env;
  isElsewhere = false;
  private readonly logged = new Set<string>();
  private readonly failed = new Set<string>();
  private ofRun?: Set<string>;
  private hasRun = false;
  private newDateListener?: () => void;

  constructor(private readonly log: (input: string) => void) {}

  get isInRun(): boolean {
    return this.ofRun !== undefined;
  }

  wants(input: string): boolean {
    // Between runs only our own code runs.
    return this.ofRun ? !this.ofRun.has(input) : !this.hasRun && !this.logged.has(input);
  }

  add(input: string): void {
    if (this.ofRun) this.ofRun.add(input);
    else this.share(input);
  }

  share(input: string): void {
    if (this.logged.has(input)) return;
    this.logged.add(input);
    this.log(input);
  }

  importFailed(specifier: string, folder: string, error?: unknown): void {
    const key = `${folder}\0${specifier}`;
    if (this.failed.has(key)) return;
    this.failed.add(key);
    for (const file of missedPaths(specifier, folder, error)) this.share(file);
  }

  beginRun(): void {
    this.ofRun = new Set();
    this.hasRun = true;
    // Else a process that a test starts would take itself for a test worker.
    delete this.variables[SOCKET_VARIABLE];
  }

  endRun(): Iterable<string> {
    const { ofRun = [] } = this;
    this.ofRun = undefined;
    return ofRun;
  }

  /** Returns a function that undoes it. */
  goElsewhere(): () => void {
    const { isElsewhere } = this;
    this.isElsewhere = true;
    return () => (this.isElsewhere = isElsewhere);
  }

  watchRealm(realm: typeof globalThis): void {
    watchVariables(realm, this);
    watchClock(realm, this, () => this.newDateListener?.());
  }

  onNewDate(listener: () => void): void {
    this.newDateListener = listener;
  }

  runnerHasLoaded(): void {
    watchDetachedNow(this);
  }

  watchFiles(): void {
    const onUse: OnUse = (inputs, file = '') => {
      // From its first run on, a test worker watches the files itself. In packages, it is Node's loader that looks.
      if (this.hasRun || isInPackage(file)) return;
      if (isForProject(nearFrames())) for (const input of inputs()) this.share(input);
    };
    interceptReads((file) => {
      if (isInPackage(file)) this.share(file);
      else onUse(() => [file]);
      return undefined;
    });
    watchLookups(onUse);
    watchLists(onUse);
    watchEnvFiles((file) => this.add(file));
    // An addon is loaded without a read.
    intercept(process, 'dlopen', (proceed, [, file]) => (this.share(String(file)), proceed()));
    intercept(Module, '_resolveFilename', (proceed, [request, parent]) => {
      try {
        return proceed();
      } catch (error) {
        if (isObject(parent) && typeof parent.filename === 'string')
          this.importFailed(String(request), paths.dirname(parent.filename), error);
        throw error;
      }
    });
  }
}

export function watchInputs(): void {
  const file = process.env[INPUT_LOG_VARIABLE];
  if (file === undefined) return;
  if (process.env[SOCKET_VARIABLE] !== undefined) process.env[WORKER_VARIABLE] = String(process.pid);
  const isWorker = process.env[WORKER_VARIABLE] === String(process.pid);
  const watch = new InputWatch(openInputLog(file, isWorker ? 'shared' : 'outsideWorkers'));
  Object.defineProperty(globalThis, INPUT_WATCH, { value: watch, configurable: true });
  watch.watchFiles();
  // What runs outside a test worker depends on every variable and the date anyway, and so keeps the real objects.
  if (isWorker) {
    watch.watchRealm(globalThis);
    watchHomeFolder(watch);
  }
  syncBuiltinESMExports();
}
