// Loaders such as ts-node and tsx read a CommonJS module's file themselves, and compile it.
import Module from 'node:module';
import { intercept } from '../../core/intercept';
import { interceptReads } from '../file-reads';
import { toDiskName } from '../paths';
import type { TextOf } from './served-text';

/** Serves a file to the loader that is turning it into a module, and to no other reader. */
export function serveToLoaders(textOf: TextOf): void {
  let loading: unknown;
  intercept(Module.prototype, 'load', (proceed, [file]) => {
    loading = toDiskName(String(file));
    return proceed();
  });
  intercept(Module.prototype, '_compile', (proceed) => {
    loading = undefined;
    return proceed();
  });
  interceptReads((file) => (file === loading ? textOf(file) : undefined));
}
