// Native code reaches files and servers past `node:fs` and `node:net`. All that shows is the names that it is handed.
import { isProxy } from 'node:util/types';
import { ownValue } from '../capture/print-value';
import { intercept, isObject } from '../intercept';
import { paths, toPath } from '../paths';
import type { GuardedRun } from './guarded-run';
import { pathsOf } from './named-paths';

/** The runners' own. They parse, compile and resolve, and are handed whatever file a test imports. */
const COMPILERS =
  /[\\/](?:@rollup[\\/]|@swc[\\/]|@oxc-|@unrs[\\/]|@next[\\/]swc|@tailwindcss[\\/]|lightningcss|fsevents)/;
/** Vite's own too, but a test can also have it write a bundle. */
const ROLLDOWN = /[\\/]@rolldown[\\/]/;

/** Node's own modules that are native in the same way. */
const BUILT_IN = ['node:sqlite', 'node:wasi'];

const ADDRESS =
  /^(?!file:|sqlite:)[a-z][\w+.-]*:\/\/\S+$|^[\w.-]+:\d{2,5}(?:\/\S*)?$|\b(?:host|port|server)=\S/i;
const FILE_NAME = /^[^\s:*?"<>|]*\w\.[a-z]\w{1,7}$/i;
const MAX_DEPTH = 3;
const MAX_MEMBERS = 100;
const MAX_TEXT = 1024;

const { apply, construct, getOwnPropertyDescriptor, ownKeys } = Reflect;

/** Shows the run each path and address that an addon is handed. */
export function guardAddons(current: () => GuardedRun): void {
  const checked = new WeakMap<GuardedRun, Set<string>>();
  const checkerFor =
    (addon: string) =>
    (args: unknown[]): void => {
      const run = current();
      const known = checked.get(run) ?? new Set();
      checked.set(run, known);
      for (const text of textsIn(
        args,
        MAX_DEPTH + 1,
        ROLLDOWN.test(addon) ? /^(?:dir|file|import)$/ : undefined,
      )) {
        if (known.has(text)) continue;
        admit(run, addon, text);
        known.add(text);
      }
    };

  intercept(process, 'dlopen', (proceed, [module, file]) => {
    const result = proceed();
    current().isOutside = true;
    if (isObject(module) && !COMPILERS.test(String(file)))
      module.exports = guarded(module.exports, checkerFor(String(file)));
    return result;
  });
  for (const name of BUILT_IN) {
    const exported = loadQuietly(name);
    if (exported) Object.assign(exported, guarded({ ...exported }, checkerFor(name)));
  }
}

function admit(run: GuardedRun, addon: string, text: string): void {
  const name = paths.basename(addon);
  if (ADDRESS.test(text)) {
    run.call({ kind: 'address', words: [name, text], paths: [] }, { subject: text });
    return;
  }
  // In SQL a file's name is quoted: `ATTACH 'other.db'`.
  const quoted = /\b(?:attach|into)\b/i.test(text) ? (text.match(/(?<=')[^']+\.\w+(?=')/g) ?? []) : [];
  for (const given of [text, ...quoted]) {
    const [file] = pathsOf([given], toPath('.') ?? '');
    if (file === undefined) continue;
    const isForeign = run.isForeign(file);
    if (isForeign) run.call({ kind: 'addon', words: [name, file], paths: [file] }, { subject: file });
    if (isForeign || FILE_NAME.test(given)) run.hand([file], 'addon');
    run.handCode(file, true);
  }
}

/** The strings in some values, without running any code of theirs. A port counts as an address. */
function textsIn(value: unknown, depth: number, names?: RegExp, name = ''): string[] {
  if (typeof value === 'number' && /^port$/i.test(name)) return [`port=${value}`];
  if (typeof value === 'string')
    return value.length <= MAX_TEXT && (names?.test(name) ?? true) ? [value] : [];
  if (depth === 0 || typeof value !== 'object' || !value || isProxy(value) || ArrayBuffer.isView(value))
    return [];
  // Prisma hands its engine the whole environment.
  if (name === 'env') return [];
  const keys = Array.isArray(value)
    ? value.slice(0, MAX_MEMBERS).keys()
    : Object.keys(value).slice(0, MAX_MEMBERS);
  return [...keys].flatMap((key) => textsIn(ownValue(value, key), depth - 1, names, String(key)));
}

/** A stand-in for an addon's exports, as it may have made them read-only. */
function guarded(exported: unknown, check: (args: unknown[]) => void): unknown {
  if (typeof exported === 'function') return guardedFunction(exported, check);
  if (!isObject(exported)) return exported;
  const copy: object = Object.create(Object.getPrototypeOf(exported));
  for (const key of ownKeys(exported)) {
    const member = getOwnPropertyDescriptor(exported, key) ?? {};
    if (typeof member.value === 'function') member.value = guardedFunction(member.value, check);
    Object.defineProperty(copy, key, member);
  }
  return copy;
}

function guardedFunction(original: Function, check: (args: unknown[]) => void): Function {
  const prototype = ownValue(original, 'prototype');
  const proxy: Function = new Proxy(original, {
    apply: (target, self, args) => (check(args), apply(target, self, args)),
    construct: (target, args, subclass) => (
      check(args),
      construct(target, args, subclass === proxy ? target : subclass)
    ),
  });
  for (const owner of [original, prototype].filter(isObject)) {
    for (const key of Object.getOwnPropertyNames(owner)) {
      if (key === 'constructor') Reflect.set(owner, key, proxy);
      else if (typeof ownValue(owner, key) === 'function')
        intercept(owner, key, (proceed, args) => (check(args), proceed()));
    }
  }
  return proxy;
}

/** Nothing where this Node lacks it. Loading one warns that it is experimental. */
function loadQuietly(name: string): object | undefined {
  const emitWarning: unknown = Reflect.get(process, 'emitWarning');
  process.emitWarning = (): void => undefined;
  try {
    return process.getBuiltinModule(name);
  } finally {
    Reflect.set(process, 'emitWarning', emitWarning);
  }
}
