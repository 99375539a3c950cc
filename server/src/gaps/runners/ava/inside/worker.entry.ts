// Stands in for the thread or process that ava starts for a test file.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { takeJobs } from '../../../probe/node/worker/take-jobs';
import { OPTIONS_VARIABLE } from '../messages';
import type { Ava, Provider, WorkerOptions } from './api';
import { AvaFileRunner } from './file-runner';

const [, , home = ''] = process.argv;
const options: WorkerOptions = JSON.parse(process.env[OPTIONS_VARIABLE] ?? '{}');
delete process.env[OPTIONS_VARIABLE];
process.argv.splice(2, Infinity, ...(options.workerArgv ?? []));

/** Before version 8 some of ava's modules are CommonJS. */
async function fromAva<Exports>(name: string): Promise<Exports> {
  const base = path.join(home, 'lib', name);
  return existsSync(`${base}.cjs`)
    ? createRequire(base)(`${base}.cjs`)
    : import(pathToFileURL(`${base}.js`).href);
}

async function loadAva(): Promise<Ava> {
  // Ava ends any process that does not look like one of its workers.
  process.send = (): boolean => true;
  await fromAva('worker/utils');
  delete process.send;
  type Setter = { set(value: object): void };
  (await fromAva<Setter>('worker/options')).set(options);
  (await fromAva<Setter>('chalk')).set(options.chalkOptions);
  type Manager = Record<
    string,
    (folder: string, options: object) => Promise<{ worker(state: object): Provider }>
  >;
  const { default: manager } = await fromAva<{ default: Manager }>('provider-manager');
  const providers: Provider[] = [];
  for (const { type, protocol, ...state } of options.providerStates ?? []) {
    const provider = await manager[type]?.(options.projectDir, { protocol });
    if (provider) providers.push(provider.worker({ ...options, ...state }));
  }
  const parseDuration = createRequire(path.join(home, 'index.js'))('ms');
  return {
    Runner: (await fromAva<{ default: Ava['Runner'] }>('runner')).default,
    refs: (await fromAva<Pick<Ava, 'refs'>>('worker/state')).refs,
    providers,
    timeoutMs: parseDuration(options.timeout ?? '10s'),
  };
}

/** Compilers among them are loaded once. The project's own files may keep state, and are loaded for each run. */
async function loadPackages(): Promise<void> {
  const entries = options.require ?? [];
  const isOwn = (entry: (typeof entries)[0]): boolean => /^\.|\.[cm]?[jt]s$/.test(String([entry].flat()[0]));
  for (const entry of entries.filter((one) => !isOwn(one))) {
    const [name, ...args] = [entry].flat();
    const file = createRequire(path.join(options.projectDir, 'index.js')).resolve(String(name));
    const { default: setUp } = await import(pathToFileURL(file).href);
    if (typeof setUp === 'function' && typeof entry !== 'string') await setUp(...args);
  }
  options.require = entries.filter(isOwn);
}

async function main(): Promise<void> {
  const ava = await loadAva();
  await loadPackages();
  await takeJobs(
    { units: [], setupFiles: [], serial: false },
    (services) => new AvaFileRunner(ava, options, services),
  );
}

void main();
