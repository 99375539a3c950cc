// Jest compiles every module, its own too, anew for each realm (VM context). A script holds no state, and runs in any.
import vm, { type CompileFunctionOptions, type ScriptOptions } from 'node:vm';
import { intercept } from '../../../probe/core/intercept';

const { Script } = vm;

const known = new Map<string, { text: string; script: vm.Script; options: ScriptOptions }>();

function scriptFor(
  text: string,
  options: ScriptOptions,
  key: string,
  wrap = (body: string) => body,
): vm.Script {
  const earlier = known.get(key);
  if (earlier?.text === text) return Object.assign(earlier, { options }).script;
  // Calls the `import()` of the current realm.
  const importModuleDynamically = (...args: unknown[]): never =>
    Reflect.apply(Object(known.get(key)?.options.importModuleDynamically), undefined, args);
  const script = new Script(wrap(text), { ...options, importModuleDynamically });
  known.set(key, { text, script, options });
  return script;
}

/** Node watches the globals of a realm from outside, which slows down each use of one. From 22.8 on it need not. */
export function speedUpGlobals(isForJest: () => boolean): void {
  const unwatched: unknown = Reflect.get(vm.constants, 'DONT_CONTEXTIFY');
  intercept(vm, 'createContext', (proceed, args) =>
    args.length === 0 && isForJest() ? proceed([unwatched]) : proceed(),
  );
}

/** Jest 29 makes a script of a module, and 30 a function. Only jest gives either a file and an `import()`. */
export function reuseScripts(): void {
  const construct = (
    target: typeof Script,
    [text, options]: [string, ScriptOptions?],
    subclass: Function,
  ): object =>
    options?.filename && typeof options.importModuleDynamically === 'function'
      ? scriptFor(text, options, options.filename)
      : Reflect.construct(target, [text, options], subclass);
  Reflect.set(vm, 'Script', new Proxy(Script, { construct }));

  intercept(vm, 'compileFunction', (proceed, [text, parameters, given]) => {
    const { parsingContext, filename, importModuleDynamically }: CompileFunctionOptions = Object(given);
    if (!parsingContext || !filename || typeof importModuleDynamically !== 'function') return proceed();
    const head = `(function (${String(parameters)}) {\n`;
    try {
      const options = { ...Object(given), lineOffset: -1 };
      return scriptFor(String(text), options, head + filename, (body) => `${head}${body}\n})`).runInContext(
        parsingContext,
      );
    } catch {
      return proceed();
    }
  });
}
