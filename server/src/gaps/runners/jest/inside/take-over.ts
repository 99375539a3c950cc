import path from 'node:path';
import { intercept } from '../../../probe/core/intercept';
import type { Configs, GlobalConfig, GlobalHooks, ProjectConfig } from './api';

/** Jest's config with its presets, imports and projects resolved, before a test worker changed it. */
interface Original {
  globalConfig?: GlobalConfig;
  /** The original config of each project, by its replacement. */
  projects: Map<ProjectConfig, ProjectConfig>;
  /** The project's own CommonJS modules that were loaded for it. */
  files: string[];
}

/** Otherwise every test worker would run the setup, and none the teardown. */
const NO_HOOKS: GlobalHooks = { globalSetup: undefined, globalTeardown: undefined };

/** Makes jest hand its tests to `runner`, with no global setup run before. The result fills once jest reads its config. */
export function takeOver(fromCore: NodeJS.Require, runner: string): Original {
  const original: Original = { projects: new Map(), files: [] };
  intercept(fromCore('jest-config'), 'readConfigs', async (proceed) => {
    const before = new Set(Object.keys(fromCore.cache));
    const read: Configs = Object(await proceed());
    original.files = Object.keys(fromCore.cache).filter(
      (file) => !before.has(file) && !file.split(path.sep).includes('node_modules'),
    );
    original.globalConfig = read.globalConfig;
    for (const config of read.configs)
      original.projects.set(Object.freeze({ ...config, ...NO_HOOKS, runner }), config);
    return {
      ...read,
      globalConfig: Object.freeze({ ...read.globalConfig, ...NO_HOOKS }),
      configs: [...original.projects.keys()],
    };
  });
  return original;
}
