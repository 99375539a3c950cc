import Module from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { initialize, load, resolve, type HookSettings } from './module-hooks';

const { register } = Module;
const registerHooks: unknown = Reflect.get(Module, 'registerHooks');

export function registerModuleHooks(settings: HookSettings): void {
  if (typeof registerHooks === 'function') {
    initialize(settings);
    registerHooks({ resolve, load });
  } else {
    register(pathToFileURL(path.join(__dirname, 'module-hooks.js')), { data: settings });
  }
}
