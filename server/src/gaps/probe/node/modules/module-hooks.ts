// Hooks for Node's own ES module loader. Where Node has no sound `registerHooks`, this file also runs alone, on the loader's thread.
import { fileURLToPath, pathToFileURL } from 'node:url';
import { anyRunner } from '../../../runners/patterns';
import { ASSERT_MODULE } from '../capture/callable-assert';
import { isInPackage } from '../inputs/input-names';
import { threadInputs } from '../inputs/thread-inputs';
import { isProjectFile, paths, toDiskName } from '../paths';
import { openReadLog } from '../read-log';
import { closeSync, openSync, readFileSync } from '../real-fs';
import { servedText, type Serving, type TextOf } from './served-text';

export interface HookSettings extends Serving {
  /** Where each project file that is loaded is noted. */
  readLog?: string;
  /** Holds the number of the current run. Each number gets its own instance of every module. */
  run?: Int32Array;
  watchesAssert?: boolean;
}

interface Resolved {
  url: string;
  shortCircuit?: boolean;
}

interface Loaded {
  format?: string | null;
  source?: unknown;
  shortCircuit?: boolean;
}

type Next<Result> = (target: string, context: object) => Result | Promise<Result>;

const STAMP = 'ts-oracle-run';

/** The runner and the test environment stay loaded: tests must share their instances with the test worker. */
const RUNNER = new RegExp(
  `/node_modules/(?:${anyRunner('sharedPackages')}|chai|jsdom|happy-dom)/(?!.*node_modules)`,
);

let settings: HookSettings;
const compiled = new Map<string, { text: string; loaded: Loaded }>();
let textOf: TextOf;
let note: ReturnType<typeof openReadLog> | undefined;

export function initialize(given: HookSettings): void {
  settings = given;
  textOf = servedText(given);
  note = given.readLog ? openReadLog(given.readLog) : undefined;
}

export function isRunnerModule(url: string): boolean {
  return RUNNER.test(url);
}

/** The query repeats the extension, as runners tell module kinds apart by the end of the URL. */
export function stamp(url: string, run: number): string {
  if (!url.startsWith('file:') || isRunnerModule(url) || url.includes(STAMP)) return url;
  return `${url}${url.includes('?') ? '&' : '?'}${STAMP}=${run}${/\.\w+$/.exec(url)?.[0] ?? ''}`;
}

export function resolve(
  specifier: string,
  context: { parentURL?: string; conditions: Iterable<string> },
  next: Next<Resolved>,
): Resolved | Promise<Resolved> {
  const { run } = settings;
  const imports = [...context.conditions].includes('import');
  const assert = settings.watchesAssert && imports ? ASSERT_MODULE.exec(specifier) : null;
  if (assert && isTestCode(context.parentURL)) {
    const bundle = paths.join(__dirname, assert[1] ? 'assert-strict.mjs' : 'assert.mjs');
    return { url: pathToFileURL(bundle).href, shortCircuit: true };
  }
  const resolving = noteFailure(specifier, context.parentURL, () => next(specifier, context));
  return then(resolving, (resolved) =>
    run && imports && !isRunnerModule(context.parentURL ?? '')
      ? { ...resolved, url: stamp(resolved.url, Atomics.load(run, 0)) }
      : resolved,
  );
}

function noteFailure(
  specifier: string,
  parent = '',
  find: () => Resolved | Promise<Resolved>,
): Resolved | Promise<Resolved> {
  const fail = (error: unknown): never => {
    if (parent.startsWith('file:'))
      threadInputs()?.importFailed(specifier, paths.dirname(fileURLToPath(parent)), error);
    throw error;
  };
  try {
    const found = find();
    return found instanceof Promise ? found.catch(fail) : found;
  } catch (error) {
    return fail(error);
  }
}

function fileOf(url: string): string {
  return url.startsWith('file:') ? toDiskName(fileURLToPath(url)) : '';
}

function isTestCode(url = ''): boolean {
  const file = fileOf(url);
  return (
    isProjectFile(settings.root, file) && paths.dirname(file) !== __dirname && textOf(file) === undefined
  );
}

export function load(url: string, context: object, next: Next<Loaded>): Loaded | Promise<Loaded> {
  const file = fileOf(url);
  if (isInPackage(file)) threadInputs()?.share(file);
  if (!isProjectFile(settings.root, file)) return next(url, context);
  return then(
    compileOnce(url, file, () => next(url, context)),
    (loaded) => {
      note?.(file);
      const source = textOf(file);
      // With no source, the CommonJS loader reads the file itself. One that a loader has compiled was served to it.
      return source !== undefined && isAsOnDisk(loaded.source, file) ? { ...loaded, source } : loaded;
    },
  );
}

/** A loader such as tsx takes each run's URL for another module, and would compile it again. */
function compileOnce(
  url: string,
  file: string,
  compile: () => Loaded | Promise<Loaded>,
): Loaded | Promise<Loaded> {
  if (!url.includes(`?${STAMP}`) || !/\.(?:m?ts|[jt]sx)$/.test(file)) return compile();
  const text = textOf(file) ?? readFileSync(file, 'utf8');
  const earlier = compiled.get(file);
  if (earlier?.text === text) return earlier.loaded;
  return then(compile(), (loaded) => {
    const { format, source } = loaded;
    // A buffer is emptied when it is transferred out of the loader's thread.
    if (format === 'module' && typeof source === 'string')
      compiled.set(file, { text, loaded: { format, source, shortCircuit: true } });
    return loaded;
  });
}

function isAsOnDisk(source: unknown, file: string): boolean {
  const text = source instanceof Uint8Array ? Buffer.from(source).toString() : source;
  // By its descriptor: on the loader's thread the preload comes first, and a read by name gets the served text.
  const descriptor = openSync(file, 'r');
  try {
    return typeof text === 'string' && text.trim() === readFileSync(descriptor, 'utf8').trim();
  } finally {
    closeSync(descriptor);
  }
}

/** The same hooks serve the synchronous and the asynchronous API. */
function then<Value>(value: Value | Promise<Value>, change: (value: Value) => Value): Value | Promise<Value> {
  return value instanceof Promise ? value.then(change) : change(value);
}
