// Gives vitest 2 the API of later versions. Nearly all that is used here is private.
import type { Project, ProjectConfig, Specification, Vitest } from './main-api';
import { WORKER_ID } from './worker-api';

export interface Vitest2 extends Pick<Vitest, 'version' | 'config' | 'cache' | 'pool' | 'close'> {
  projects: Project2[];
  getCoreWorkspaceProject(): Project2;
  globTestFiles(filters: string[]): Promise<Specification2[]>;
  runFiles(specifications: Specification2[], isAll: boolean): Promise<void>;
  initializeGlobalSetup(specifications: object[]): Promise<void>;
}

/** Version 2.0 has no pool in it. */
export type Specification2 = [project: Project2, file: string, options?: { pool: string }];

interface Project2 {
  config: ProjectConfig & { pool: string; poolMatchGlobs?: unknown[] };
  server: Project['vite'] & { moduleGraph: ModuleGraph };
  getName(): string;
  getSerializableConfig(): Project['serializedConfig'];
  getProvidedContext(): object;
}

interface ModuleGraph {
  getModulesByFile(file: string): Set<object> | undefined;
  invalidateModule(module: object): void;
}

export function adaptVitest2(vitest: Vitest2): Vitest {
  const root = vitest.getCoreWorkspaceProject();
  const projects = new Map([root, ...vitest.projects].map((project) => [project, adaptProject(project)]));
  const adapted = (project: Project2): Project => projects.get(project) ?? adaptProject(project);
  const { version, config, cache } = vitest;
  return {
    version,
    config,
    cache,
    projects: vitest.projects.map(adapted),
    getRootProject: () => adapted(root),
    globTestSpecifications: async (filters) =>
      (await vitest.globTestFiles(filters)).map(([project, file, options]) =>
        specificationOf(project, adapted(project), file, options?.pool ?? poolOf(project)),
      ),
    runTestSpecifications: () => vitest.runFiles([], false),
    initializeGlobalSetup: (specifications) => vitest.initializeGlobalSetup(specifications),
    invalidateFile(file) {
      for (const { server } of projects.keys())
        for (const module of server.moduleGraph.getModulesByFile(file) ?? [])
          server.moduleGraph.invalidateModule(module);
    },
    close: () => vitest.close(),
    get pool() {
      return vitest.pool;
    },
    set pool(pool) {
      vitest.pool = pool;
    },
  };
}

function adaptProject(project: Project2): Project {
  const adapted: Project = {
    name: project.getName(),
    config: project.config,
    vite: project.server,
    get serializedConfig() {
      return project.getSerializableConfig();
    },
    // There is no line filter to carry the worker's number, so it goes with the values for `inject`.
    createSpecification(file, [workerId], pool) {
      const numbered: Project2 = Object.create(project);
      numbered.getProvidedContext = () => ({ ...project.getProvidedContext(), [WORKER_ID]: workerId });
      return specificationOf(numbered, adapted, file, pool);
    },
  };
  return adapted;
}

/** Version 2.0 reads it as a tuple, and 2.1 both as that and by name. */
function specificationOf(own: Project2, project: Project, moduleId: string, pool: string): Specification {
  const tuple: Specification2 = [own, moduleId, { pool }];
  const named: Project = Object.assign(Object.create(project), { workspaceProject: own });
  return Object.assign(tuple, { moduleId, pool, project: named });
}

function poolOf({ config }: Project2): string {
  if (config.browser?.enabled) return 'browser';
  return config.poolMatchGlobs?.length ? 'poolMatchGlobs' : config.pool;
}
