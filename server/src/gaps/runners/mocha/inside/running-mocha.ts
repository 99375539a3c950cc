import { createRequire } from 'node:module';
import path from 'node:path';
import type { MochaClass } from './api';

export const fromProject = createRequire(path.join(process.cwd(), 'index.js'));

/** The class that mocha's command line has loaded, and that it is about to make an instance of. */
export const MochaItself: MochaClass = Object.values(fromProject.cache).find((module) =>
  /[\\/]mocha[\\/]lib[\\/]mocha\.c?js$/.test(module?.id ?? ''),
)?.exports;
