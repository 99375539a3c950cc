import { readFileSync } from 'node:fs';
import type { Discovery } from '../messages';
import { canResetPage, whyNoPageWorker } from './browser/support';
import { loadedWithTests } from './imports';
import type { ProjectConfig, Specification, Vitest } from './main-api';
import { sharedWorkers, type SharedWorker } from './sharing';

/** The environments that a test worker can build anew for each run. */
const RENEWABLE_ENVIRONMENTS = ['node', 'jsdom', 'happy-dom'];

export async function describe(vitest: Vitest, specifications: Specification[]): Promise<Discovery> {
  const projects = [vitest.getRootProject(), ...vitest.projects];
  const inWorkers = runInWorkers(vitest, specifications);
  const shared = await sharedWorkers(vitest, inWorkers, (specification) =>
    JSON.stringify([
      environmentOf(specification),
      pragmasOf(specification.moduleId).filter((pragma) => pragma.includes('-environment-options')),
    ]),
  );
  const members = new Set(shared.flatMap((worker) => worker.specifications));
  return {
    specs: [
      ...specifications.filter((one) => !members.has(one)).map((one) => specOf(vitest, one)),
      ...shared.flatMap((worker) => sequenceOf(vitest, worker)),
    ],
    freshBecause: specifications.map((specification) => whyOnlyFresh(vitest, specification)).find(Boolean),
    configFiles: projects.flatMap(({ vite }) =>
      [vite.config.configFile ?? [], vite.config.configFileDependencies].flat(),
    ),
    setupFiles: projects.flatMap(({ config }) => [config.setupFiles, config.globalSetup].flat()),
    serial: projects.some(({ config }) => isSerial(config)),
    ignoresUnhandledErrors: vitest.config.dangerouslyIgnoreUnhandledErrors === true,
    loadedWithTests: Object.fromEntries(
      vitest.projects.flatMap((project) => {
        const files = loadedWithTests(project, vitest.getRootProject());
        return files ? [[project.name, files]] : [];
      }),
    ),
  };
}

export function runInWorkers(vitest: Vitest, specifications: Specification[]): Specification[] {
  return specifications.filter((specification) => !whyOnlyFresh(vitest, specification));
}

function specOf(vitest: Vitest, specification: Specification): Discovery['specs'][number] {
  const { moduleId: file, pool, project } = specification;
  const byGlob = (project.config.environmentMatchGlobs ?? []).length > 0;
  const renewable =
    pool === 'browser'
      ? canResetPage(project.config)
      : RENEWABLE_ENVIRONMENTS.includes(environmentOf(specification)) && !byGlob;
  const runsIn = whyOnlyFresh(vitest, specification)
    ? 'fresh run'
    : renewable
      ? 'reused worker'
      : 'new worker';
  return {
    file,
    project: project.name,
    group: JSON.stringify([project.name, pool, pragmasOf(file)]),
    runsIn,
    loadsAtStart: pool !== 'browser' && [project.config, vitest.config].some(namesModules),
  };
}

function namesModules({ snapshotSerializers = [], snapshotEnvironment, diff }: ProjectConfig): boolean {
  return snapshotSerializers.length > 0 || snapshotEnvironment !== undefined || typeof diff === 'string';
}

function sequenceOf(vitest: Vitest, { specifications, shares }: SharedWorker): Discovery['specs'] {
  const members = specifications.map(({ moduleId: file }) => ({
    file,
    tags: pragmasOf(file).flatMap((pragma) => /^@module-tag\s+([\w/-]+)/.exec(pragma)?.[1] ?? []),
  }));
  return specifications.slice(0, 1).map((first) => {
    const spec = specOf(vitest, first);
    const window = shares.window || spec.runsIn !== 'reused worker';
    // Its test workers run nothing else.
    return {
      ...spec,
      group: `${spec.group} sequence`,
      sequence: { members, shares: { ...shares, window } },
    };
  });
}

function environmentOf({ moduleId, project }: Specification): string {
  return /-environment\s+([\w-]+)/.exec(pragmasOf(moduleId).join('\n'))?.[1] ?? project.config.environment;
}

/** The comments with which a test file chooses its environment. */
export function pragmasOf(file: string): string[] {
  return readFileSync(file, 'utf8').match(/@(?:(?:vitest|jest)-environment|module-tag).*/g) ?? [];
}

function whyOnlyFresh(vitest: Vitest, { pool, project: { config } }: Specification): string | undefined {
  if (pool === 'browser' && whyNoPageWorker(vitest.version, config))
    return whyNoPageWorker(vitest.version, config);
  if (pool !== 'forks' && pool !== 'threads' && pool !== 'browser')
    return `the tests run in vitest's "${pool}" pool`;
  if (config.runner) return 'the vitest config has a runner of its own';
  if (vitest.config.onUnhandledError) return 'the vitest config filters unhandled errors';
  return config.experimental?.viteModuleRunner === false
    ? "the vitest config turns off Vite's module runner"
    : undefined;
}

function isSerial({ fileParallelism, maxWorkers, poolOptions = {} }: ProjectConfig): boolean {
  const single = Object.values(poolOptions).some(
    (pool) => pool.singleFork || pool.singleThread || pool.maxForks === 1 || pool.maxThreads === 1,
  );
  return fileParallelism === false || maxWorkers === 1 || single;
}
