// Half of a short run is jest loading its own modules into the new realm.
import { createRequire } from 'node:module';
import { intercept, isObject } from '../../../probe/core/intercept';

/** They keep no state, and no value of theirs reaches a test. Jest does the same for chalk. */
const SHARED = new Set<unknown>([
  '@babel/code-frame',
  'ci-info',
  'stack-utils',
  'synckit',
  'micromatch',
  'picomatch',
  'pure-rand',
  'semver',
]);

const texts = new Map<unknown, unknown>();

export function speedUpInternalModules(runtime: object): void {
  intercept(runtime, 'requireInternalModule', (proceed, [from, to]) =>
    SHARED.has(to) ? createRequire(String(from))(String(to)) : proceed(),
  );
  intercept(runtime, 'transformFile', (proceed, [file, options]) => {
    if (!isObject(options) || !options.isInternalModule || !String(file).includes('node_modules'))
      return proceed();
    if (!texts.has(file)) texts.set(file, proceed());
    return texts.get(file);
  });
}
