import os from 'node:os';
import { intercept } from '../../core/intercept';
import { isCalledByProject, isForProject, nearFrames, type Caller } from '../callers';
import { ALL_VARIABLES, isVolatile, variableInput, type InputListener } from './input-names';

/** Read very often. Every verdict depends on the first three, and we set `CI`. Node reads the next two for each module, and Babel the last for each node. */
const UNWATCHED = new Set([
  'NODE_ENV',
  'NODE_OPTIONS',
  'TZ',
  'CI',
  'NODE_V8_COVERAGE',
  'WATCH_REPORT_DEPENDENCIES',
  'BABEL_TYPES_8_BREAKING',
]);
/** Packages read these to colour and filter what they print. */
const FOR_OUTPUT = /^(?:(?:FORCE|NO)_COLOR|NODE_DISABLE_COLORS|CLICOLOR.*|DEBUG_.+)$/;
/** A runner's `import.meta.env` is a proxy that hands each read on. */
const TRAPS = new Set(['get', 'set', 'has', 'ownKeys', 'getOwnPropertyDescriptor']);
const SECRET_NAME = /key|token|secret|pass|pwd|auth|cred|pin|salt|user/i;
/** A shorter value is most likely a mode or a number, which the code may check. */
const SECRET_LENGTH = 12;

const { get, getOwnPropertyDescriptor, has, ownKeys, set } = Reflect;

/** Notes the variables that are read from this `process`, which may be a realm's. */
export function watchVariables(realm: typeof globalThis, listener: InputListener): void {
  const variables = realm.process.env;
  const copy = new CopyInProgress();
  const read = (key: string | symbol): void => {
    if (typeof key !== 'string' || UNWATCHED.has(key)) return;
    const input = variableInput(key);
    if (listener.wants(input) && counts(key, listener)) listener.add(input);
  };
  const setByTests = new Set<string | symbol>();
  const watched: NodeJS.ProcessEnv = new Proxy(variables, {
    get(target, key) {
      if (!copy.gets(key) && !(key in Object.prototype)) read(key);
      const value: unknown = get(target, key);
      const isOwn = typeof key !== 'string' || UNWATCHED.has(key) || setByTests.has(key);
      return listener.isElsewhere && !isOwn && typeof value === 'string' && counts(key, listener)
        ? disguised(key, value)
        : value;
    },
    has(target, key) {
      read(key);
      return has(target, key);
    },
    getOwnPropertyDescriptor(target, key) {
      if (!copy.describes(key)) read(key);
      return getOwnPropertyDescriptor(target, key);
    },
    ownKeys(target) {
      if (listener.wants(ALL_VARIABLES) && listingCounts(listener)) listener.add(ALL_VARIABLES);
      return copy.start(ownKeys(target));
    },
    // With the proxy as its receiver, Node would reject a write to a variable that exists.
    set(target, key, value, receiver) {
      // A package such as dotenv sets what belongs to this machine.
      if (listener.isInRun && reader() !== 'package') setByTests.add(key);
      return set(target, key, value, receiver === watched ? target : receiver);
    },
  });
  realm.process.env = watched;
  // A proxy cannot be cloned.
  intercept(realm, 'structuredClone', (proceed, [value, ...rest]) =>
    value === watched ? proceed([{ ...watched }, ...rest]) : proceed(),
  );
}

/** Has other letters and digits, where it may be a secret. A path or an address stays, so that nothing is aimed elsewhere. */
function disguised(name: string, value: string): string {
  if (/^[/.~]|^\w:\\|:\/\//.test(value) || !(SECRET_NAME.test(name) || value.length >= SECRET_LENGTH))
    return value;
  // Swapping neighbours keeps digits digits, and hex hex.
  const swap = (sign: string): string =>
    String.fromCharCode(/\d/.test(sign) ? sign.charCodeAt(0) ^ 1 : ((sign.charCodeAt(0) - 1) ^ 1) + 1);
  return value.replace(/[a-z\d]/gi, swap);
}

/** Node reads the variable natively. */
export function watchHomeFolder(listener: InputListener): void {
  const input = variableInput(process.platform === 'win32' ? 'USERPROFILE' : 'HOME');
  intercept(os, 'homedir', (proceed) => {
    if (listener.wants(input) && reader() === 'project') listener.add(input);
    return proceed();
  });
}

function reader(): Caller | undefined {
  return nearFrames().find(({ caller, functionName }) => caller !== 'runner' || !TRAPS.has(functionName))
    ?.caller;
}

function counts(name: string, { isInRun }: InputListener): boolean {
  const caller = reader();
  if (caller !== 'package') return caller === 'project';
  if (isVolatile(name) || FOR_OUTPUT.test(name)) return false;
  // At its start, a runner's own packages look for programs.
  return isInRun || !/^path$/i.test(name) || isForProject(nearFrames());
}

function listingCounts({ isInRun }: InputListener): boolean {
  const [nearest] = nearFrames();
  // Most servers load `debug`, which lists the variables to find its own.
  if (nearest?.script.includes('/node_modules/debug/')) return false;
  if (isInRun) return nearest?.caller === 'project' || nearest?.caller === 'package';
  // As a config does through Vite's `loadEnv`, or a global setup by starting a program.
  return nearest?.caller === 'node' || nearest?.functionName === 'loadEnv'
    ? isCalledByProject()
    : isForProject(nearFrames());
}

/** A spread lists the keys, then describes and gets each in turn. Those reads belong to the listing, and name no variable. */
class CopyInProgress {
  private keys: (string | symbol)[] = [];
  private described = 0;
  private got = 0;

  start(keys: (string | symbol)[]): (string | symbol)[] {
    this.described = this.got = 0;
    return (this.keys = keys);
  }

  describes(key: string | symbol): boolean {
    if (key !== this.keys[this.described]) return false;
    this.described++;
    return true;
  }

  gets(key: string | symbol): boolean {
    if (this.got !== this.described - 1 || key !== this.keys[this.got]) return false;
    this.got++;
    return true;
  }
}
