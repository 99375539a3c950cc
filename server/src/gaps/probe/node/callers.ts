// Tells from the stack whose code reads an input. A runner reads the clock and the terminal's variables all the time.
import { pathToFileURL } from 'node:url';
import { anyRunner } from '../../runners/patterns';
import { paths } from './paths';

export type Caller = 'project' | 'package' | 'runner' | 'node';

interface Origin {
  caller: Caller;
  /** A path or a URL, with `/`. */
  script: string;
}

export interface Frame extends Origin {
  functionName: string;
}

/** Runners, their compilers and DOMs, and what those use for colours, logs and options. */
const RUNNER_PACKAGES = [
  anyRunner('packages'),
  '@(?:vitejs|babel|swc|swc-node|rollup|rolldown|esbuild|cspotcode|sinonjs(?=/fake-timers))/[^/]+',
  'vite|rollup|rolldown|esbuild|postcss|browserslist|tsx|ts-node|typescript|source-map-support',
  'jsdom|happy-dom|ci-info|yargs|yargs-parser',
];
const RUNNER = new RegExp(`/node_modules/(?:${RUNNER_PACKAGES.join('|')})/(?!.*node_modules)|/\\.pnp\\.`);
/** Vite runs a config from a bundle that it writes among the packages. */
const PACKAGE = /\/node_modules\/(?!\.vite-temp\/)/;
const OURS = [__dirname + paths.sep, `${pathToFileURL(__dirname).href}/`];

// Taken at load, as tests replace them.
const RealError = Error;
const captureStackTrace = Error.captureStackTrace.bind(Error);
const { defineProperty, deleteProperty, getOwnPropertyDescriptor, set } = Reflect;
const { isArray } = Array;

const HOOK = 'prepareStackTrace';
const GIVE_SITES = {
  value: (_: unknown, sites: unknown): unknown => sites,
  configurable: true,
  writable: true,
};
/** Enough to get past our own interceptors. Each frame costs time. */
const NEAR = 15;
const FAR = 40;

const known = new Map<string, Origin | undefined>();

/** The first frames that led here, innermost first. Ours and V8's are left out. */
export function nearFrames(): Frame[] {
  const near = frames(NEAR);
  return near.length > 0 ? near : frames(FAR);
}

/** Whether the project's code has called what is running, however indirectly. */
export function isCalledByProject(): boolean {
  return frames(FAR).some(({ caller }) => caller === 'project');
}

/** Whether the project's code is running, or a package that it has called. */
export function isForProject([nearest]: Frame[]): boolean {
  if (nearest?.caller !== 'package') return nearest?.caller === 'project';
  return frames(FAR).find(({ caller }) => caller === 'project' || caller === 'runner')?.caller === 'project';
}

function frames(limit: number): Frame[] {
  const sites = callSites(limit);
  // If no stack can be read, assume that the project is the caller.
  if (!sites) return [{ caller: 'project', script: '', functionName: '' }];
  const found: Frame[] = [];
  for (const site of sites) {
    const name = site.getScriptNameOrSourceURL() ?? '';
    if (!known.has(name)) known.set(name, classify(name));
    // A frame of V8's has neither a script nor a line.
    const origin = name === '' && site.getLineNumber() === null ? undefined : known.get(name);
    if (origin) found.push({ ...origin, functionName: site.getFunctionName() ?? '' });
  }
  return found;
}

function callSites(limit: number): NodeJS.CallSite[] | undefined {
  const [hook, usualLimit] = [getOwnPropertyDescriptor(RealError, HOOK), RealError.stackTraceLimit];
  if (!defineProperty(RealError, HOOK, GIVE_SITES)) return undefined;
  try {
    set(RealError, 'stackTraceLimit', limit);
    const holder: { stack?: NodeJS.CallSite[] | string } = {};
    captureStackTrace(holder, frames);
    // It is a string while another stack is being printed, which is the runner's work.
    return isArray(holder.stack) ? holder.stack : [];
  } finally {
    set(RealError, 'stackTraceLimit', usualLimit);
    if (hook) defineProperty(RealError, HOOK, hook);
    else deleteProperty(RealError, HOOK);
  }
}

function classify(name: string): Origin | undefined {
  if (OURS.some((folder) => name.startsWith(folder))) return undefined;
  const script = name.replaceAll('\\', '/');
  if (script.startsWith('node:')) return { caller: 'node', script };
  if (RUNNER.test(script)) return { caller: 'runner', script };
  return { caller: PACKAGE.test(script) ? 'package' : 'project', script };
}
