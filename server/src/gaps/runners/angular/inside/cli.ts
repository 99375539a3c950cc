// Runs Angular's command line in this process, and steps in where its unit-test builder starts vitest.
import Module, { createRequire } from 'node:module';
import path from 'node:path';
import { intercept, isObject } from '../../../probe/core/intercept';
import type { Vitest } from '../../vitest/inside/main-api';

/** `options` are vitest's own, and `viteOptions` hold the plugin that sets up the bundled tests. */
export interface VitestNode {
  createVitest(mode: 'test', options: object, viteOptions: object): Promise<Vitest>;
  startVitest(
    mode: 'test',
    filters: string[] | undefined,
    options: object,
    viteOptions: object,
  ): Promise<unknown>;
}

interface CliRun {
  /** The folder of Angular's command line. */
  home: string;
  args: string[];
  /** Takes what the builder and Vite would keep in the project's `.angular` folder. */
  cacheFolder: string;
  startVitest(node: VitestNode, options: object, viteOptions: object): Promise<unknown>;
}

export function runCli(run: CliRun): void {
  onExport('normalizeCacheOptions', (exports) =>
    intercept(exports, 'normalizeCacheOptions', (proceed) => ({
      ...Object(proceed()),
      enabled: false,
      basePath: run.cacheFolder,
      path: run.cacheFolder,
    })),
  );
  intercept(Module, '_load', (proceed, [request]) => {
    if (request !== 'vitest/node') return proceed();
    const node: VitestNode = Object(proceed());
    const startVitest: VitestNode['startVitest'] = (_mode, _filters, options, viteOptions) =>
      run.startVitest(node, options, viteOptions);
    return { ...node, startVitest };
  });
  const program = path.join(run.home, 'bin', 'ng.js');
  process.argv = [process.execPath, program, ...run.args];
  createRequire(__filename)(program);
}

/** Calls back with the exports of the module of Angular's builder that has this one. Its files move between versions. */
export function onExport(name: string, listen: (exports: Record<PropertyKey, unknown>) => void): void {
  intercept(Module.prototype, 'load', (proceed, [file], module) => {
    const result = proceed();
    const { exports }: { exports: unknown } = Object(module);
    const isOfBuilder = /[\\/]@angular[\\/]build[\\/]/.test(String(file));
    // A module that passes it on has a getter.
    if (isOfBuilder && isObject(exports) && Reflect.getOwnPropertyDescriptor(exports, name)?.value)
      listen(exports);
    return result;
  });
}
