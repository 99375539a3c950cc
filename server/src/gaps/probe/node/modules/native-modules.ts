import Module, { createRequire } from 'node:module';
import { isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isModuleNamespaceObject } from 'node:util/types';
import { intercept, isObject } from '../../core/intercept';
import type { WorkerSettings } from '../../core/protocol';
import { ScopedFlag } from '../../core/scoped-flag';
import { ASSERT_MODULE, callingOk } from '../capture/callable-assert';
import { interceptReads } from '../file-reads';
import { isProjectFile, isWithin, toDiskName } from '../paths';
import { takeReadLog } from '../read-log';
import { readFileSync } from '../real-fs';
import { isRunnerModule, stamp } from './module-hooks';
import { registerModuleHooks } from './register-hooks';

const { cache } = createRequire(__filename);

/**
 * The modules that Node loads itself, without the runner: packages, and project files that are `require`d.
 * It serves the instrumented text to them, and gives each run new instances, as a package can keep state.
 */
export class NativeModules {
  private readonly run = new Int32Array(new SharedArrayBuffer(4));
  private readonly permanent = new Set(Object.keys(cache));
  /** They stay loaded, so every run uses them. */
  private readonly ofSetup: string[];
  /** While it is on, what is read and loaded is not attributed to the tests. */
  readonly paused = new ScopedFlag();
  private hooked = false;
  private hooksAdded = false;
  private loaded = new Set<string>();
  private read = new Set<string>();

  constructor(
    private readonly settings: WorkerSettings,
    private readonly readLog: string,
  ) {
    const { root, served, imported = [] } = settings;
    this.ofSetup = [...this.permanent, ...imported]
      .map(toDiskName)
      .filter((file) => isProjectFile(root, file) && !isWithin(__dirname, file));
    let loading: unknown;
    interceptReads((file) => {
      if (!this.paused.isOn && file !== loading && isProjectFile(root, file)) this.read.add(file);
      return undefined;
    });
    // Whether the served text got through a compiler shows when it runs and reports its file to the switchboard.
    intercept(Module.prototype, 'load', (proceed, [given]) => {
      const file = toDiskName(String(given));
      loading = file;
      if (!this.paused.isOn && isProjectFile(root, file)) this.loaded.add(file);
      return proceed();
    });
    intercept(Module.prototype, '_compile', (proceed, [content, file, ...rest]) => {
      loading = undefined;
      const text = typeof file === 'string' ? served[toDiskName(file)] : undefined;
      const isAsOnDisk = text !== undefined && content === readFileSync(String(file), 'utf8');
      return isAsOnDisk ? proceed([text, file, ...rest]) : proceed();
    });
    intercept(Module, '_load', (proceed, [request, parent]) => {
      const isAssert = ASSERT_MODULE.test(String(request)) && parent instanceof Module;
      const from = isAssert && parent.filename && toDiskName(parent.filename);
      return from && isProjectFile(root, from) && !(from in served)
        ? callingOk(Object(proceed()))
        : proceed();
    });
    if (settings.reusable) bypassStaleResolutions();
    for (const name of ['register', 'registerHooks']) {
      intercept(Module, name, (proceed) => {
        this.hooksAdded = true;
        return proceed();
      });
    }
  }

  /** What the runner should import in place of an external module's URL or path. */
  freshUrl(id: string): string {
    const url = isAbsolute(id) ? pathToFileURL(id).href : id;
    if (!url.startsWith('file:') || isRunnerModule(url)) return id;
    // Only now: on older versions of Node, hooks cost a thread and slow down every import.
    if (!this.hooked)
      registerModuleHooks({
        ...this.settings,
        readLog: this.readLog,
        watchesAssert: true,
        run: this.settings.reusable ? this.run : undefined,
      });
    this.hooked = true;
    return this.settings.reusable ? stamp(url, Atomics.load(this.run, 0)) : id;
  }

  /** The project files used since the last call. */
  takeFiles(): { loaded: string[]; read: string[] } {
    const imported = takeReadLog(this.readLog);
    const loaded = [...this.ofSetup, ...this.loaded, ...imported];
    // Node's ES module loader reads through `node:fs` before our hook replaces the text.
    const read = [...this.read].filter((file) => !imported.includes(file));
    this.loaded = new Set();
    this.read = new Set();
    return { loaded, read };
  }

  /** False if a module cannot be loaded anew: an addon, or an ES module that was `require`d. */
  forget(): boolean {
    Atomics.add(this.run, 0, 1);
    let complete = !this.hooksAdded;
    for (const [file, module] of Object.entries(cache)) {
      if (this.permanent.has(file) || isRunnerModule(pathToFileURL(file).href)) continue;
      complete &&= !file.endsWith('.node') && !isModuleNamespaceObject(module?.exports);
      delete cache[file];
    }
    return complete;
  }
}

/**
 * `import` puts an empty entry for a CommonJS file in the cache before it runs it. A `require` that Node remembers from
 * an earlier run takes that entry for a cycle, and returns no exports. Node remembers by the parent's `path`.
 */
function bypassStaleResolutions(): void {
  const resolved = new Map<string, string>();
  let count = 0;
  const keyOf = ([request, parent]: unknown[]): string =>
    `${String(isObject(parent) && parent.path)}\0${String(request)}`;
  intercept(Module, '_resolveFilename', (proceed, args) => {
    const file = proceed();
    resolved.set(keyOf(args), String(file));
    return file;
  });
  intercept(Module, '_load', (proceed, args) => {
    const [request, parent, ...rest] = args;
    if (!isObject(parent) || cache[resolved.get(keyOf(args)) ?? '']?.loaded !== false) return proceed();
    return proceed([
      request,
      Object.create(parent, { path: { value: `${String(parent.path)}?${count++}` } }),
      ...rest,
    ]);
  });
}
