import { EventEmitter } from 'node:events';
import Module, { createRequire, syncBuiltinESMExports } from 'node:module';
import { anyRunner } from '../../../runners/patterns';
import { isObject } from '../../core/intercept';
import { ObjectState } from '../../core/object-state';
import { threadInputs } from '../inputs/thread-inputs';

const nativeRequire = createRequire(__filename);

/** The core modules that tests and mocking libraries patch. */
const CORE_MODULES = [
  'child_process',
  'crypto',
  'dns',
  'events',
  'fs',
  'fs/promises',
  'http',
  'https',
  'net',
  'os',
  'path',
  'readline',
  'timers',
  'timers/promises',
  'url',
  'util',
  'worker_threads',
];

const RUNNER_GLOBAL = new RegExp(`^(?:${anyRunner('globals')}|global$)`);

/** Node's `fetch` adds this on first use, and it cannot be removed. */
const FETCH_DISPATCHER = /^undici\.globalDispatcher/;

/** What tests can change for the whole process: globals, built-ins, core modules, variables, listeners, folder. */
export class ProcessState {
  private readonly objects: ObjectState[];
  private readonly env = threadInputs()?.variables ?? process.env;
  private readonly variables = { ...this.env };
  private readonly folder = process.cwd();
  private readonly emitters = [process, process.stdout, process.stderr].map((emitter: EventEmitter) => ({
    emitter,
    listeners: listenersOf(emitter),
  }));

  /** `extra`: the runner's own objects that tests can extend. */
  constructor(extra: object[]) {
    const globals = Object.values(Object.getOwnPropertyDescriptors(globalThis)).map(
      ({ value }): unknown => value,
    );
    const owners = [
      ...globals,
      ...CORE_MODULES.map((name): unknown => nativeRequire(name)),
      Module,
      Buffer,
      performance,
    ];
    const others = [process.argv, nativeRequire.extensions, nativeRequire('net').Socket.prototype, ...extra];
    const plain = [...owners, ...owners.map((owner) => isObject(owner) && owner.prototype), ...others]
      .filter(isObject)
      // The runner's worker state and our own switch are globals too.
      .filter((object) => !(object instanceof EventEmitter) && !isRunnerState(object));
    this.objects = [
      new ObjectState(
        globalThis,
        (key) => typeof key === 'symbol' && FETCH_DISPATCHER.test(key.description ?? ''),
      ),
      ...[...new Set(plain)].map((object) => new ObjectState(object)),
      ...this.emitters.map(({ emitter }) => new ObjectState(emitter, isPrivate)),
    ];
  }

  /** False if something could not be put back. */
  restore(): boolean {
    let changed = false;
    let complete = true;
    for (let index = 0; index < this.objects.length; index++) {
      const outcome = this.objects[index]?.restore();
      changed ||= outcome === 'restored';
      complete &&= outcome !== 'stuck';
    }
    if (changed) syncBuiltinESMExports();
    this.restoreVariables();
    for (const { emitter, listeners } of this.emitters)
      complete = restoreListeners(emitter, listeners) && complete;
    process.exitCode = undefined;
    if (process.cwd() !== this.folder) process.chdir(this.folder);
    return complete;
  }

  private restoreVariables(): void {
    for (const name of Object.keys(this.env)) if (!(name in this.variables)) delete this.env[name];
    for (const [name, value] of Object.entries(this.variables))
      if (this.env[name] !== value) this.env[name] = value;
  }
}

type Listeners = { event: string | symbol; listener: Function }[];

function listenersOf(emitter: EventEmitter): Listeners {
  return emitter
    .eventNames()
    .flatMap((event) => emitter.rawListeners(event).map((listener) => ({ event, listener })));
}

/** Jest takes away those for unhandled errors, such as the one of react-scripts. False if one was for a single event. */
function restoreListeners(emitter: EventEmitter, wanted: Listeners): boolean {
  const present = listenersOf(emitter);
  const without = (some: Listeners, others: Listeners): Listeners =>
    some.filter(
      (one) => !others.some(({ event, listener }) => event === one.event && listener === one.listener),
    );
  const call = (method: string, { event, listener }: Listeners[number]): unknown =>
    Reflect.apply(Reflect.get(emitter, method), emitter, [event, listener]);
  for (const added of without(present, wanted)) call('off', added);
  const removed = without(wanted, present);
  for (const one of removed) call('on', one);
  return !removed.some(({ listener }) => 'listener' in listener);
}

function isRunnerState(object: object): boolean {
  return Object.getOwnPropertyNames(globalThis).some(
    (name) => RUNNER_GLOBAL.test(name) && Reflect.get(globalThis, name) === object,
  );
}

function isPrivate(key: PropertyKey): boolean {
  return typeof key !== 'string' || key.startsWith('_');
}
