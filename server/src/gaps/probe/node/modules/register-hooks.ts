import Module from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { initialize, load, resolve, type HookSettings } from './module-hooks';

const { register } = Module;
const registerHooks: unknown = Reflect.get(Module, 'registerHooks');

/** Earlier versions of `registerHooks` break CommonJS modules that an ES module imports, and loaders such as tsx. */
const [major = 0, minor = 0, patch = 0] = process.versions.node.split('.').map(Number);
const FIRST_SOUND: Record<number, number> = { 22: 22_003, 23: Infinity, 24: 11_001, 25: 1000 };
const isSound = minor * 1000 + patch >= (FIRST_SOUND[major] ?? 0);

export function registerModuleHooks(settings: HookSettings): void {
  if (typeof registerHooks === 'function' && isSound) {
    initialize(settings);
    registerHooks({ resolve, load });
  } else {
    register(pathToFileURL(path.join(__dirname, 'module-hooks.mjs')), { data: settings });
  }
}
