// Loaders such as ts-node and tsx read a CommonJS module's file themselves, and compile it.
import Module, { createRequire } from 'node:module';
import { interceptReads } from './file-reads';
import { intercept, isObject } from './intercept';
import { isProjectFile } from './paths';
import type { Served } from './protocol';
import { statSync } from './real-fs';

const { extensions } = createRequire(__filename);

/** Serves a file to the loader that is turning it into a module, and to no other reader. */
export function serveToLoaders(served: Served): void {
  let loading: unknown;
  intercept(Module.prototype, 'load', (proceed, [file]) => {
    loading = file;
    return proceed();
  });
  intercept(Module.prototype, '_compile', (proceed) => {
    loading = undefined;
    return proceed();
  });
  interceptReads((file) => (file === loading ? served[file] : undefined));
}

/** Compiles each project file once, however often it is loaded anew. Call it after the loaders have registered. */
export function rememberCompiled(root: string): void {
  const known = new Map<string, { stamp: string; args: unknown[] }>();
  const stampOf = (file: string): string => String(statSync(file, { throwIfNoEntry: false })?.mtimeMs);
  intercept(Module.prototype, '_compile', (proceed, args) => {
    const [, file] = args;
    if (typeof file === 'string' && isProjectFile(root, file))
      known.set(file, { stamp: stampOf(file), args });
    return proceed();
  });
  for (const extension of Object.getOwnPropertyNames(extensions)) {
    intercept(extensions, extension, (proceed, [module, file]) => {
      const compiled = known.get(String(file));
      if (!isObject(module) || compiled?.stamp !== stampOf(String(file))) return proceed();
      return Reflect.apply(Reflect.get(Module.prototype, '_compile'), module, compiled.args);
    });
  }
}
