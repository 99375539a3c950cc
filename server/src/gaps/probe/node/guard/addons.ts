// Native code reaches files and servers without `node:fs` and `node:net`. We see only the names that are passed to it.
import { isProxy } from 'node:util/types';
import { ownValue } from '../../core/capture/print-value';
import { intercept, isObject } from '../../core/intercept';
import { paths, toPath } from '../paths';
import { lstatIfPresent } from '../real-fs';
import type { GuardedRun } from './guarded-run';
import { pathsOf } from './named-paths';
import { backUpForAddon, notePassedCode } from './passed-paths';

/** The addons that runners use. They parse, compile and resolve, and are passed whatever file a test imports. */
const COMPILERS =
  /[\\/](?:@rollup[\\/]|@swc[\\/]|@oxc-|@unrs[\\/]|@next[\\/]swc|@tailwindcss[\\/]|lightningcss|fsevents)/;
/** Vite uses it too, but a test can also have it write a bundle. */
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

type Around = (args: unknown[], call: () => unknown) => unknown;

/** Has the current run check each path and address that is passed to an addon. */
export function guardAddons(current: () => GuardedRun): void {
  intercept(process, 'dlopen', (proceed, [module, file]) => {
    const result = proceed();
    current().usesSharedResources = true;
    if (isObject(module) && !COMPILERS.test(String(file)))
      module.exports = guarded(module.exports, checkerFor(String(file), current));
    return result;
  });
  for (const name of BUILT_IN) {
    const exported = loadQuietly(name);
    if (exported) guardNative(exported, name, current);
  }
}

/** For a built-in module that is native, as an addon is. */
export function guardNative(exported: object, name: string, current: () => GuardedRun): void {
  Object.assign(exported, guarded({ ...exported }, checkerFor(name, current)));
}

const states = new WeakMap<GuardedRun, { checked: Set<string>; files: string[] }>();

function checkerFor(addon: string, current: () => GuardedRun): Around {
  const names = ROLLDOWN.test(addon) ? /^(?:dir|file|import)$/ : undefined;
  return (args, call) => {
    const run = current();
    const state = states.get(run) ?? { checked: new Set(), files: [] };
    states.set(run, state);
    for (const text of textsIn(args, MAX_DEPTH + 1, names)) {
      if (!state.checked.has(text)) state.files.push(...check(run, addon, text));
      state.checked.add(text);
    }
    return state.files.length > 0 ? notingChanges(run, state.files, call) : call();
  };
}

/** Throws unless the run may pass that text to the addon. Returns the files in it of which a copy is kept. */
function check(run: GuardedRun, addon: string, text: string): string[] {
  const name = paths.basename(addon);
  if (ADDRESS.test(text)) {
    run.call({ kind: 'address', words: [name, text], paths: [] }, { subject: text });
    return [];
  }
  // In SQL a file's name is quoted: `ATTACH 'other.db'`.
  const quoted = /\b(?:attach|into)\b/i.test(text) ? (text.match(/(?<=')[^']+\.\w+(?=')/g) ?? []) : [];
  return [text, ...quoted].flatMap((given) => {
    const [file] = pathsOf([given], toPath('.') ?? '');
    if (file === undefined) return [];
    const exists = run.isPreexisting(file);
    if (exists) run.call({ kind: 'addon', words: [name, file], paths: [file] }, { subject: file });
    notePassedCode(run, file, true);
    return ((exists || FILE_NAME.test(given)) && backUpForAddon(run, file)) || [];
  });
}

/** A change during the call is the addon's. One at another time may be another process's, and must stay. */
function notingChanges(run: GuardedRun, files: string[], call: () => unknown): unknown {
  const stampOf = (file: string): string =>
    [file, `${file}-wal`]
      .map(lstatIfPresent)
      .map((stats) => (stats?.size ? `${stats.size} ${stats.mtimeMs}` : ''))
      .join();
  const before = files.map(stampOf);
  try {
    return call();
  } finally {
    for (const [at, file] of files.entries())
      if (!run.hasEnded && stampOf(file) !== before[at]) run.journal.note({ event: 'changed', path: file });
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
function guarded(exported: unknown, around: Around): unknown {
  if (typeof exported === 'function') return guardedFunction(exported, around);
  if (!isObject(exported)) return exported;
  const copy: object = Object.create(Object.getPrototypeOf(exported));
  for (const key of ownKeys(exported)) {
    const member = getOwnPropertyDescriptor(exported, key) ?? {};
    if (typeof member.value === 'function') member.value = guardedFunction(member.value, around);
    Object.defineProperty(copy, key, member);
  }
  return copy;
}

function guardedFunction(original: Function, around: Around): Function {
  const prototype = ownValue(original, 'prototype');
  const proxy: Function = new Proxy(original, {
    apply: (target, self, args) => around(args, () => apply(target, self, args)),
    construct: (target, args, subclass) =>
      Object(around(args, () => construct(target, args, subclass === proxy ? target : subclass))),
  });
  for (const owner of [original, prototype].filter(isObject)) {
    for (const key of Object.getOwnPropertyNames(owner)) {
      if (key === 'constructor') Reflect.set(owner, key, proxy);
      else if (typeof ownValue(owner, key) === 'function')
        intercept(owner, key, (proceed, args) => around(args, proceed));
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
