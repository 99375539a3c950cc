import { availableParallelism } from 'node:os';
import { readJobs, RULES, type Helper, type ReadJob } from '../../checks';
import { CHECK_SCRIPT } from './start-thread';
import { WorkerThread } from './worker-thread';

const MOST_HELPERS = 7;
const IDLE_MS = 2000;

/** What a helper is asked. `limits` has the rules that are on, by id. */
export const helperOperations = {
  readJobs: ({ jobs, limits }: { jobs: ReadJob[]; limits: Map<string, number> }): ReturnType<Helper> =>
    readJobs(
      jobs,
      RULES.filter(({ id }) => limits.has(id)).map((rule) => ({ ...rule, limit: limits.get(rule.id) ?? 0 })),
    ),
};

/** One for each further core. Its thread starts with its first job. */
export function checkHelpers(): Helper[] {
  return Array.from({ length: Math.min(availableParallelism() - 1, MOST_HELPERS) }, (): Helper => {
    const thread = new WorkerThread<typeof helperOperations>({
      ...CHECK_SCRIPT,
      name: 'The parser',
      idleMs: IDLE_MS,
    });
    return (jobs, rules) =>
      thread.call('readJobs', { jobs, limits: new Map(rules.map(({ id, limit }) => [id, limit])) });
  });
}
