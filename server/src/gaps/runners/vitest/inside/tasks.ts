import type { Failure, TestReference } from '../../../probe/core/protocol';
import { failureFrom } from '../../../probe/node/worker/failures';
import type { Task } from './worker-api';

const places = new WeakMap<Task, TestReference>();
const roots = new Map<string | undefined, TestReference>();

/** Gives the tests of files that are run as one positions that differ. */
export function numberFiles(files: [name: string, file: string][]): void {
  for (const [index, [name, file]] of files.entries())
    roots.set(name, { position: String(index), titles: [], file });
}

export function referenceTo(task: Task): TestReference {
  if (task === task.file) return roots.get(task.filepath) ?? { position: '', titles: [] };
  const known = places.get(task);
  if (known) return known;
  const suite = task.suite ?? task.file;
  const above = referenceTo(suite);
  const place = {
    position: `${above.position}${above.position && '.'}${suite.tasks?.indexOf(task)}`,
    titles: [...above.titles, task.name],
    file: above.file,
  };
  places.set(task, place);
  return place;
}

/** A task's own failure; not one that it only has because a task below it failed. */
export function failureOf(task: Task): Failure | undefined {
  const error = task.result?.errors?.[0];
  if (task.result?.state !== 'fail' || (!error && task.tasks?.some(hasFailed))) return undefined;
  const test = task.type === 'test' ? referenceTo(task) : undefined;
  const inHook = Object.values(task.result.hooks ?? {}).includes('run');
  const raiser = inHook ? 'hook' : test ? 'test' : 'import';
  return { ...failureFrom(error, task.file.filepath ?? '', raiser), test, file: referenceTo(task.file).file };
}

export function hasFailed(task: Task): boolean {
  return task.result?.state === 'fail';
}
