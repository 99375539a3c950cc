// Which test files vitest's own command line would run in one worker, and in which order.
import { availableParallelism } from 'node:os';
import type { SharedState } from '../messages';
import { sharesFrame } from './browser/support';
import type { Specification, Vitest } from './main-api';

/** Test files that run one after another in one worker. */
export interface SharedWorker {
  specifications: Specification[];
  shares: SharedState;
}

/** vitest opens no more, however many cores there are. */
const MAX_PAGES = 12;

interface Policy {
  workers: number;
  shares: SharedState;
}

/** `environmentOf` is equal for files that have one environment, with the same options. */
export async function sharedWorkers(
  vitest: Vitest,
  specifications: Specification[],
  environmentOf: (specification: Specification) => string,
): Promise<SharedWorker[]> {
  const policyOf = Number.parseInt(vitest.version) < 4 ? policyBefore4 : policyFrom4;
  const policies = new Map<string, Policy | undefined>();
  const keyOf = ({ project, pool }: Specification): string => JSON.stringify([project.name, pool]);
  for (const one of specifications)
    if (!policies.has(keyOf(one)))
      policies.set(keyOf(one), (one.pool === 'browser' ? policyInBrowser : policyOf)(vitest, one));
  if (![...policies.values()].some(Boolean)) return [];

  const queues = new Map<string, Policy & SharedWorker>();
  for (const one of await inRunOrder(vitest, specifications)) {
    const policy = policies.get(keyOf(one));
    if (!policy) continue;
    const key = keyOf(one) + environmentOf(one);
    const queue = queues.get(key) ?? { ...policy, specifications: [] };
    queues.set(key, queue);
    queue.specifications.push(one);
  }
  // Each worker starts with a file of its own, and the rest go to whichever is free. That may always be the last one.
  return [...queues.values()]
    .map(({ workers, shares, specifications: all }) => ({ shares, specifications: all.slice(workers - 1) }))
    .filter((worker) => worker.specifications.length > 1);
}

async function inRunOrder(vitest: Vitest, specifications: Specification[]): Promise<Specification[]> {
  // Before version 5, the usual sequencer looks there for the size of each file.
  await vitest.cache.stats?.populateStats?.(vitest.config.root, specifications);
  const { sequencer: Sequencer } = vitest.config.sequence;
  return new Sequencer(vitest).sort([...specifications]);
}

function policyFrom4(
  { version, config: root }: Vitest,
  { project: { config } }: Specification,
): Policy | undefined {
  if (config.isolate !== false) return undefined;
  return {
    workers: config.maxWorkers || root.maxWorkers || usualWorkers(),
    shares: { modules: true, mocks: Number.parseInt(version) < 5, window: true },
  };
}

/** The root's options decide whether a worker takes another file, and the project's whether it resets its modules. */
function policyBefore4({ config: root }: Vitest, { project, pool }: Specification): Policy | undefined {
  const ofRoot = root.poolOptions?.[pool] ?? {};
  const own = project.config.poolOptions?.[pool] ?? {};
  const isSingle = Boolean(own.singleFork ?? own.singleThread);
  if (!isSingle && ofRoot.isolate !== false) return undefined;
  const keepsModules = project.serializedConfig.poolOptions?.[pool]?.isolate === false;
  const hasOneWorker = isSingle || ofRoot.singleFork || ofRoot.singleThread || !root.fileParallelism;
  return {
    workers: hasOneWorker ? 1 : (ofRoot.maxForks ?? ofRoot.maxThreads ?? root.maxWorkers ?? usualWorkers()),
    shares: { modules: keepsModules, mocks: keepsModules, window: isSingle },
  };
}

function policyInBrowser({ version }: Vitest, { project: { config } }: Specification): Policy | undefined {
  if (!sharesFrame(version, config)) return undefined;
  const isSerial = config.browser?.fileParallelism === false;
  return {
    workers: isSerial ? 1 : config.maxWorkers || Math.min(usualWorkers(), MAX_PAGES),
    shares: { modules: true, mocks: false, window: true },
  };
}

function usualWorkers(): number {
  return Math.max(availableParallelism() - 1, 1);
}
