import { createRequire } from 'node:module';
import { isObject } from '../../core/intercept';
import { paths } from '../paths';
import { existsSync } from '../real-fs';

const nativeRequire = createRequire(__filename);

/** Loads a new instance of a test file. Not `require` for an ES module, as Node would cache that one forever. */
export async function loadTestFile(file: string, freshUrl: (id: string) => string): Promise<unknown> {
  if (!isModule(file)) return nativeRequire(file);
  return import(freshUrl(file)).catch((error: unknown) => {
    // A loader that is registered for CommonJS alone.
    if (isObject(error) && error.code === 'ERR_UNKNOWN_FILE_EXTENSION') return nativeRequire(file);
    throw error;
  });
}

function isModule(file: string): boolean {
  const kind = /\.([cm])[jt]s$/.exec(file)?.[1];
  return kind ? kind === 'm' : typeOfPackage(paths.dirname(file)) === 'module';
}

function typeOfPackage(folder: string): unknown {
  const manifest = paths.join(folder, 'package.json');
  if (existsSync(manifest)) return nativeRequire(manifest).type;
  return paths.dirname(folder) === folder ? undefined : typeOfPackage(paths.dirname(folder));
}
