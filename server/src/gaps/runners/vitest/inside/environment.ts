import { createRequire } from 'node:module';
import { isObject } from '../../../probe/core/intercept';
import { isSame, ObjectState } from '../../../probe/core/object-state';
import { PRELOAD } from '../../../probe/node/preload-variables';
import type { WorkerState } from './worker-api';

/** happy-dom shares its classes between windows, and these are the ones that tests patch. */
const PATCHED_CLASSES = ['EventTarget', 'Node', 'Element', 'HTMLElement', 'Document', 'Storage', 'Range'];

/** Takes off the globals that vitest's own window put on, as vitest does not expose that window's teardown. */
export function removeFirstWindow(): void {
  const { bareGlobals }: typeof import('../../../probe/node/preload') = createRequire(__filename)(PRELOAD);
  for (const [name, now] of Object.entries(Object.getOwnPropertyDescriptors(globalThis))) {
    const bare = bareGlobals[name];
    if (name === 'console' || (bare && isSame(bare, now))) continue;
    const ofWindow = 'get' in now || now.value === globalThis || name === 'jsdom';
    if (bare) Reflect.defineProperty(globalThis, name, bare);
    else if (ofWindow) Reflect.deleteProperty(globalThis, name);
  }
}

/** Opens a new window as vitest does for each file. Returns what closes it. */
export async function openWindow({ environment, ctx, config }: WorkerState): Promise<() => Promise<void>> {
  const window = await environment.setup(
    globalThis,
    ctx.environment.options ?? config.environmentOptions ?? {},
  );
  const prototypes = PATCHED_CLASSES.map((name): unknown => Reflect.get(globalThis, name)?.prototype)
    .filter(isObject)
    .map((prototype) => new ObjectState(prototype));
  return async () => {
    for (const prototype of prototypes) prototype.restore();
    await window.teardown(globalThis);
  };
}
