// A test worker loads every CommonJS module again for each run. Most of that time goes to finding and compiling it,
// which leave no state and so can be cached.
import Module, { createRequire } from 'node:module';
import { isModuleNamespaceObject } from 'node:util/types';
import { compileFunction } from 'node:vm';
import { intercept, isObject } from '../../core/intercept';
import type { WorkerSettings } from '../../core/protocol';
import { isProjectFile, paths, toDiskName } from '../paths';
import { readFileSync } from '../real-fs';

const { cache, extensions } = createRequire(__filename);
const PARAMETERS = ['exports', 'require', 'module', '__filename', '__dirname'];
const PACKAGES = `${paths.sep}node_modules${paths.sep}`;
const WRAPPER = Module.wrap('');

interface Compiled {
  text: string;
  /** Kept also because Node drops a source map with it. */
  first: Module;
  require: NodeJS.Require;
  body?: Function;
}

/** Call it after the loaders have registered. */
export function rememberCompiled(settings: WorkerSettings): void {
  const functions = rememberFunctions();
  rememberLoaderOutput(settings);
  rememberPackages(functions);
}

/** What V8 made of a module's text. Node runs it the first time, which shows that it is CommonJS. */
function rememberFunctions(): Map<string, Compiled> {
  const known = new Map<string, Compiled>();
  intercept(Module.prototype, '_compile', (proceed, [text, file, format], module) => {
    if (!(module instanceof Module) || typeof text !== 'string' || typeof file !== 'string') return proceed();
    if (Module.wrap('') !== WRAPPER) return proceed();
    const compiled = known.get(file);
    if (compiled?.text === text) return evaluate(compiled, module, file);
    const result = proceed();
    if (isCommonJsScript(module, text, format))
      known.set(file, { text, first: module, require: createRequire(file) });
    return result;
  });
  return known;
}

/** Only Node can give a function its `import()`, strip types, or run an ES module. */
function isCommonJsScript({ exports }: Module, text: string, format: unknown): boolean {
  return (
    (format ?? 'commonjs') === 'commonjs' && !isModuleNamespaceObject(exports) && !/\bimport\s*\(/.test(text)
  );
}

function evaluate(compiled: Compiled, module: Module, file: string): unknown {
  compiled.body ??= compileFunction(compiled.text, PARAMETERS, { filename: file });
  const require = Object.assign((id: string): unknown => module.require(id), compiled.require);
  return compiled.body.call(module.exports, module.exports, require, module, file, paths.dirname(file));
}

/** What a loader such as ts-node made of a project file. */
function rememberLoaderOutput(settings: WorkerSettings): void {
  const known = new Map<unknown, { text: string; args: unknown[] }>();
  const awaited = new WeakMap<object, string>();
  intercept(Module.prototype, '_compile', (proceed, args, module) => {
    const text = awaited.get(Object(module));
    if (text !== undefined) known.set(args[1], { text, args });
    return proceed();
  });
  for (const extension of Object.getOwnPropertyNames(extensions)) {
    intercept(extensions, extension, (proceed, [module, file]) => {
      // With a `_compile` of its own, it is being changed by a test's tool, such as rewire.
      if (!isObject(module) || Object.hasOwn(module, '_compile')) return proceed();
      if (typeof file !== 'string' || !isProjectFile(settings.root, file)) return proceed();
      const text = settings.served[toDiskName(file)] ?? readFileSync(file, 'utf8');
      const compiled = known.get(file);
      if (compiled?.text === text)
        return Reflect.apply(Reflect.get(Module.prototype, '_compile'), module, compiled.args);
      awaited.set(module, text);
      return proceed();
    });
  }
}

/** Installed packages do not change, so what one requires is neither looked for nor read again. */
function rememberPackages(functions: Map<string, Compiled>): void {
  const found = new Map<string, string>();
  const hooks = (): unknown[] => [extensions['.js'], Reflect.get(Module, '_resolveFilename')];
  const usual = hooks();
  intercept(Module, '_load', (proceed, [request, parent]) => {
    const isInPackage = parent instanceof Module && (parent.filename ?? '').includes(PACKAGES);
    // A test may have hooked the loader.
    if (!isInPackage || hooks().some((hook, at) => hook !== usual[at])) return proceed();
    const key = `${parent.filename}\0${String(request)}`;
    const file = found.get(key) ?? '';
    const compiled = functions.get(file);
    if (!compiled) {
      const before = parent.children.length;
      const exported = proceed();
      const child = parent.children[before]?.filename;
      if (child?.includes(PACKAGES)) found.set(key, child);
      return exported;
    }
    const present = cache[file];
    if (present) return present.loaded ? present.exports : proceed();
    const module = Object.assign(new Module(file, parent), { filename: file, paths: compiled.first.paths });
    cache[file] = module;
    try {
      evaluate(compiled, module, file);
    } catch (error) {
      delete cache[file];
      throw error;
    }
    module.loaded = true;
    return module.exports;
  });
}
