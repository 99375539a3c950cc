import { stripVTControlCharacters } from 'node:util';
import { isObject } from '../../../probe/intercept';
import type { Failure, TestPlace } from '../../../probe/protocol';
import type { Task, TaskError } from './worker-api';

const places = new WeakMap<Task, TestPlace>();

export function placeOf(task: Task): TestPlace {
  if (task === task.file) return { position: '', titles: [] };
  const known = places.get(task);
  if (known) return known;
  const suite = task.suite ?? task.file;
  const above = placeOf(suite);
  const place = {
    position: `${above.position}${above.position && '.'}${suite.tasks?.indexOf(task)}`,
    titles: [...above.titles, task.name],
  };
  places.set(task, place);
  return place;
}

/** A task's own failure; not one that it only has because a task below it failed. */
export function failureOf(task: Task): Failure | undefined {
  const error = task.result?.errors?.[0];
  if (task.result?.state !== 'fail' || (!error && task.tasks?.some(hasFailed))) return undefined;
  const message = summaryOf(error);
  const test = task.type === 'test' ? placeOf(task) : undefined;
  if (/\b(?:Test|Hook) timed out in \d+ms/.test(message)) return { kind: 'timeout', message, test };
  const inHook = Object.values(task.result.hooks ?? {}).includes('run');
  const raiser = inHook ? 'hook' : test ? 'test' : 'import';
  return { kind: 'error', message, test, by: error && isAssertion(error, task) ? 'assertion' : raiser };
}

export function hasFailed(task: Task): boolean {
  return task.result?.state === 'fail';
}

const ASSERTION_MESSAGES =
  /^(?:Snapshot|Obsolete snapshots|expected (?:any )?number of assertion|Expect test to fail)/;

/** A plain `Error` that the test itself throws is an assertion written by hand. */
function isAssertion({ name = '', message = '', stack = '', diff }: TaskError, { file }: Task): boolean {
  if (/Assert|TestingLibrary/.test(name) || ASSERTION_MESSAGES.test(message) || diff) return true;
  return name === 'Error' && /\n\s+at .*/.exec(stack)?.[0].includes(file.filepath ?? '') === true;
}

export function summaryOf(error: unknown): string {
  const text = isObject(error)
    ? [error.name, error.message].filter((part) => typeof part === 'string').join(': ')
    : String(error);
  return stripVTControlCharacters(text.split('\n')[0] ?? '').slice(0, 500);
}
