// All that the core takes from the platform: Node's exact tools where they exist, and otherwise what a browser has.
// Each is taken at load, before a test can replace it.

// oxlint-disable-next-line no-restricted-globals -- the one place that looks for Node
const node = typeof process === 'undefined' ? undefined : process;
const util = node?.getBuiltinModule('node:util');
const cpuUsage = node?.cpuUsage.bind(node);
const heapStatistics = node?.getBuiltinModule('node:v8').getHeapStatistics;
const afterTurn = node?.getBuiltinModule('node:timers').setImmediate ?? setTimeout;
const { setTimeout: startTimer, clearTimeout: stopTimer, performance: timing } = globalThis;

export const nowMs = performance.now.bind(performance);

/** A browser cannot tell a proxy from its target, nor recognise the built-ins of another realm. */
export const {
  isDate,
  isMap,
  isModuleNamespaceObject,
  isNativeError,
  isProxy,
  isRegExp,
  isSet,
  isTypedArray,
} = util?.types ?? {
  isDate: isInstanceOf(Date),
  isMap: isInstanceOf(Map),
  isModuleNamespaceObject: (_: unknown): boolean => false,
  isNativeError: isInstanceOf(Error),
  isProxy: (_: unknown): boolean => false,
  isRegExp: isInstanceOf(RegExp),
  isSet: isInstanceOf(Set),
  isTypedArray: isInstanceOf(Object.getPrototypeOf(Uint8Array)),
};

const COLOUR = new RegExp(String.raw`${String.fromCharCode(27)}\[[\d;]*m`, 'g');

export const withoutColours = util?.stripVTControlCharacters ?? ((text: string) => text.replace(COLOUR, ''));

/** The CPU time of the process so far. A browser has only the time that has passed. */
export function cpuMs(): number {
  const usage = cpuUsage?.();
  return usage ? (usage.user + usage.system) / 1000 : nowMs();
}

/** Of the browsers, only Chromium tells. */
export function heapBytes(): number {
  return heapStatistics?.().used_heap_size ?? Reflect.get(timing, 'memory')?.usedJSHeapSize ?? 0;
}

/** Calls back once the event loop has turned, and does not keep the process alive for it. */
export function onNextTurn(callback: () => void): void {
  Object(afterTurn(callback)).unref?.();
}

/** Returns a function that cancels it. */
export function afterMs(ms: number, callback: () => void): () => void {
  const timer = startTimer(callback, ms);
  return () => stopTimer(timer);
}

function isInstanceOf(type: Function): (value: unknown) => boolean {
  return (value) => value instanceof type;
}
