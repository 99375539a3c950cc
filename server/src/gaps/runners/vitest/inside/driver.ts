// The driver is the process that holds the project's vitest. It serves instrumented text and starts test workers.
import { readFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { connect } from 'node:net';
import path from 'node:path';
import { openChannel } from '../../../probe/node/channel';
import { ChildWatch } from '../../../probe/node/worker/child-watch';
import { interceptReads } from '../../../probe/node/file-reads';
import { FileUse } from '../../../probe/node/inputs/file-use';
import { Guard } from '../../../probe/node/guard/guard';
import { intercept } from '../../../probe/core/intercept';
import { endProcessGroup } from '../../../probe/node/exit-with-parent';
import { SOCKET_VARIABLE, type ServedFiles } from '../../../probe/core/protocol';
import { Switchboard } from '../../../probe/core/switchboard';
import { isChosenHere } from '../../chosen-tests';
import type { SourceChange } from '../../runner';
import type { CodeChange, DriverApi, OpenRequest, SessionApi } from '../messages';
import { PageWorkers } from './browser/page-workers';
import { describe, pragmasOf, runInWorkers } from './discovery';
import { resolveImport } from './imports';
import { parseModuleId } from './module-id';
import type { Project, Specification, Vitest } from './main-api';
import { prefetch } from './prefetch';
import { Workers } from './workers';

/** The program that sets vitest up: its own command line, or a framework's. */
export interface Host {
  open(request: OpenRequest): Promise<{
    vitest: Vitest;
    /** The paths that the command line names. */
    filter: string[];
    ignoresUnhandledErrors?: boolean;
  }>;
  /** For a host that bundles the tests: builds them again, with the served text. Nothing if that fails. */
  build?(change: SourceChange): Promise<CodeChange | undefined>;
}

/** What a host passes to vitest in place of the project's own options. */
export const DRIVER_OPTIONS = { watch: false, update: false, api: false, ui: false, reporters: [{}] };

/** A Vite server has one for each kind of code. In Vite 5 it is its own. */
type Environment = { pluginContainer: object; moduleGraph?: object };

/** We decide how many test workers run, so vitest's own limit must never queue one. */
const NO_LIMIT = 512;
const PREFETCH_DELAY_MS = 20;

/** vitest 5 makes one for each machine, to guard its UI, and touches it at every start. No test depends on it. */
const API_TOKEN = '.vitest-secret-token';

const switchboard = Switchboard.shared();
const workers = new Workers();
const pages = new PageWorkers();
const guard = Guard.shared();
const files = new FileUse({ lookups: false });
const pragmas = new Map<string, string>();
const modules = new Set<string>();
const used = new Set<string>();
const loadedBySetup = new Set<string>();
let served: ServedFiles = {};
let vitest: Vitest | undefined;
let specifications: Specification[] = [];
let children: ChildWatch | undefined;
let inGlobalSetup = false;

const apiFor = (host: Host): DriverApi => ({
  async open(request) {
    const { filter, ignoresUnhandledErrors = false, ...opened } = await host.open(request);
    vitest = opened.vitest;
    const isChosen = isChosenHere();
    specifications = (await vitest.globTestSpecifications(filter)).filter(({ moduleId }) =>
      isChosen(moduleId),
    );
    for (const { moduleId } of specifications)
      pragmas.set(path.resolve(moduleId), pragmasOf(moduleId).join());
    const found = await describe(vitest, specifications);
    return {
      ...found,
      ignoresUnhandledErrors: found.ignoresUnhandledErrors || ignoresUnhandledErrors,
    };
  },

  async start(settings) {
    if (!vitest) return {};
    const projects = [vitest.getRootProject(), ...vitest.projects];
    served = settings.served;
    await pages.start(vitest, runInWorkers(vitest, specifications), settings.scratch);
    const environments = [...projects, ...pages.servers].flatMap(({ vite }): Environment[] =>
      vite.environments ? Object.values(vite.environments) : [vite],
    );
    serveFromMemory(environments);
    keepImportsPlain(environments);
    // A server for a browser may have compiled some files already.
    const change = await applyChange(host, { served, files: Object.keys(served) });
    if (!change) throw new Error('The instrumented code does not build.');
    // Only now, as finding the tests has listed every folder.
    files.watchLists();
    projects
      .filter(({ name, config }) => !(pages.has(name) && config.browser?.enabled))
      .forEach(configureWorkers);
    // Killing a test worker can raise errors in vitest, whose own listener would then end this process.
    for (const event of ['uncaughtException', 'unhandledRejection'])
      process.removeAllListeners(event).on(event, console.error);
    inGlobalSetup = true;
    children = new ChildWatch(settings);
    guard.children.variables = children.variables;
    // With no files this runs nothing, and makes the pool.
    await vitest.runTestSpecifications([]);
    await vitest.initializeGlobalSetup(specifications);
    guard.children.variables = {};
    inGlobalSetup = false;
    return change.bundles;
  },

  async refresh(change) {
    served = change.served;
    const changesDiscovery = (file: string): boolean =>
      // A folder's listing is among the changes too.
      (!file.endsWith(path.sep) && String(readFileSync(file)).includes('import.meta.vitest')) ||
      (pragmas.has(file) && pragmas.get(file) !== pragmasOf(file).join());
    return files.byRunner.during(() => change.files.some(changesDiscovery))
      ? undefined
      : applyChange(host, change);
  },

  async runWorker({ file, project, workerId }) {
    const found = specifications.find((other) => other.moduleId === file && other.project.name === project);
    if (found?.pool === 'browser') {
      await pages.run(found, workerId);
      return;
    }
    // The line filter is the one value of a specification that every version hands to its worker.
    const specification = found?.project.createSpecification(file, [workerId], found.pool);
    if (!found || !specification) return;
    const ended = vitest?.pool?.runTests([specification], []).catch(() => undefined);
    // After the pool has had its turn to start the process.
    setTimeout(() => void prefetch(found.project, file), PREFETCH_DELAY_MS);
    await ended;
  },

  async stopWorker(worker) {
    await Promise.all([pages.stop(worker.workerId), workers.stop(worker)]);
  },

  async resolveImports(name, requests) {
    const project = vitest?.projects.find((other) => other.name === name);
    return Promise.all(
      requests.map(async (request) => (project ? resolveImport(project, request) : 'unknown')),
    );
  },

  mainProcessUse() {
    for (const file of files.take().used) used.add(file);
    return {
      switches: switchboard.endSegment(),
      loaded: [...loadedBySetup],
      readFromDisk: children?.takeReads() ?? [],
      // Finding the tests has read each test file.
      used: [...used].filter((file) => !modules.has(file) && !pragmas.has(file) && !file.endsWith(API_TOKEN)),
    };
  },
});

async function applyChange(host: Host, change: SourceChange): Promise<CodeChange | undefined> {
  const built = host.build ? await host.build(change) : { files: change.files, bundles: {} };
  for (const file of built?.files ?? []) vitest?.invalidateFile(file.replaceAll(path.sep, '/'));
  for (const source of Object.values(built?.bundles ?? {}).flat()) modules.add(source);
  return built;
}

/**
 * Vite asks its plugins for a module and then reads the file; that one read gets the served text. A plugin of ours
 * would not do: the projects of a workspace do not inherit those given to `createVitest`.
 */
function serveFromMemory(environments: Environment[]): void {
  const loading: string[] = [];
  for (const container of new Set(environments.map(({ pluginContainer }) => pluginContainer))) {
    files.watchResolver(
      container,
      'resolveId',
      (importer) => typeof importer === 'string' && path.dirname(importer),
    );
    intercept(container, 'load', (proceed, [id]) => {
      const { file, asText } = parseModuleId(String(id));
      if (file && !asText && file in served) loading.push(file);
      if (file) modules.add(file);
      if (file && inGlobalSetup) loadedBySetup.add(file);
      return proceed();
    });
  }
  interceptReads((file) => {
    const index = loading.indexOf(file);
    return index < 0 ? undefined : served[loading.splice(index, 1)[0] ?? ''];
  });
  syncBuiltinESMExports();
}

/**
 * When a new text drops the last import of a module, Vite marks that module for hot reloading, and adds a time to every
 * later import of it. Node cannot load `node:assert?t=1`.
 */
function keepImportsPlain(environments: Environment[]): void {
  for (const graph of new Set(environments.map(({ moduleGraph }) => moduleGraph)))
    intercept(graph ?? {}, 'updateModuleInfo', async (proceed) => {
      // It returns the modules to mark.
      await proceed();
    });
}

function configureWorkers({ config, vite }: Project): void {
  const pools = Object.entries(config.poolOptions ?? {}).map(([pool, { execArgv }]) => [pool, { execArgv }]);
  if (config.poolOptions) config.poolOptions = Object.fromEntries(pools);
  if (config.experimental) config.experimental.fsModuleCache = false;
  const runner = path.join(__dirname, 'vitest-runner.mjs').replaceAll(path.sep, '/');
  // For a DOM environment, Vite loads only what a browser may ask for.
  vite.config.server.fs.allow.push(runner);
  Object.assign(config, {
    runner,
    isolate: true,
    fileParallelism: true,
    minWorkers: 0,
    maxWorkers: NO_LIMIT,
  });
}

export function runDriver(host: Host): void {
  const channel = openChannel<SessionApi>(connect(process.env[SOCKET_VARIABLE] ?? ''), apiFor(host));
  channel.remote.hello().catch(() => undefined);
  void channel.closed
    .then(async () => {
      // Vitest would wait for the test workers before its global teardown. They end with the group.
      if (vitest) vitest.pool = undefined;
      await pages.close();
      await vitest?.close();
      guard.note({ event: 'ending', ending: 'finished' });
    })
    .finally(endProcessGroup);
}
