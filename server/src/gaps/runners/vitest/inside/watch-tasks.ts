// Turns the hooks of vitest's test runner into events. It runs in Node and in a browser.
import type { TestEvents } from '../../../probe/node/worker/runtime';
import { failureOf, hasFailed, referenceTo } from './tasks';
import type { Task, TestRunner } from './worker-api';

type Hook = 'onBeforeRunTask' | 'onAfterRunTask' | 'onAfterRunSuite';

/** Returns a function to call with the task of each file that has run. */
export function watchTasks(
  runner: TestRunner,
  events: Omit<TestEvents, 'loaded'>,
  usualTimeoutMs: number,
): (file: Task) => void {
  const reported = new Set<Task>();
  const report = (task: Task): void => {
    const failure = reported.has(task) ? undefined : failureOf(task);
    if (!failure) return;
    reported.add(task);
    events.failed(failure);
  };
  const stopOnFailure = (task: Task): void => {
    report(task);
    // This only skips what is left. The runner's `cancel` would also abort running tests.
    if (hasFailed(task) && !events.toEnd) runner.cancelRun = true;
  };
  const after = (hook: Hook, listen: (task: Task) => void): void => {
    const original = runner[hook];
    runner[hook] = async (task: Task) => {
      await Reflect.apply(original, runner, [task]);
      listen(task);
    };
  };
  const running = new Set<Task>();
  const end = (test: Task): void => {
    if (running.delete(test)) events.ended(referenceTo(test));
  };
  after('onBeforeRunTask', (test) => {
    // A test that skips itself ends with no event.
    for (const other of running) if (other.result?.state === 'skip') end(other);
    if (test.mode !== 'run' && test.mode !== 'queued') return;
    running.add(test);
    events.started(referenceTo(test), test.timeout ?? usualTimeoutMs);
  });
  after('onAfterRunTask', (test) => {
    end(test);
    stopOnFailure(test);
  });
  after('onAfterRunSuite', stopOnFailure);

  /** Some failures, such as one while the file loads, come with no event. */
  const reportBelow = (task: Task): void => {
    if (!hasFailed(task)) return;
    report(task);
    for (const child of task.tasks ?? []) reportBelow(child);
  };
  return reportBelow;
}
