import type { AssertionWatch } from '../../../probe/core/capture/assertions';
import type { TestReference } from '../../../probe/core/protocol';
import { failureFrom } from '../../../probe/node/worker/failures';
import type { TestEvents } from '../../../probe/node/worker/runtime';
import type { Block, CircusEvent, CircusState, CircusTest, Environment } from './api';
import { watchMatchers } from './matchers';

const RETRY_TIMES = Symbol.for('RETRY_TIMES');

/** One run of a test file in one project. */
export interface ProjectRun {
  file: string;
  /** What the positions of its tests start with, where several projects have the file. */
  position: string;
  events: TestEvents;
}

/** Passes on what happens to the tests of one file, and skips those after the first failure. */
export function followCircus(
  environment: Environment,
  { file, position, events }: ProjectRun,
  assertions: AssertionWatch,
): void {
  const running = new Set<CircusTest>();
  const inHook = new Set<CircusTest>();
  let hasFailed = false;

  const follow = ({ name, hook, test: named }: CircusEvent, state: CircusState): void => {
    const test = name === 'hook_start' && hook?.type === 'beforeEach' ? state.currentlyRunningTest : named;
    // At `run_start` too, for the matchers that the file and its set-up have added.
    if (name === 'setup' || name === 'run_start') watchMatchers(environment.global, assertions);
    if (!test) return;
    if (name === 'test_start' && hasFailed && !events.toEnd) test.mode = 'skip';
    if (name === 'hook_failure') inHook.add(test);
    // Before 29.6 there is no `test_started`.
    if (/^(?:test_started|hook_start|test_fn_start)$/.test(name) && !running.has(test)) {
      running.add(test);
      events.started(referenceTo(test, position), test.timeout ?? state.testTimeout);
    }
    if (name !== 'test_done' || !running.delete(test)) return;
    events.ended(referenceTo(test, position));
    const [error] = test.errors.flat();
    const willRetry = test.invocations <= Number(Reflect.get(environment.global, RETRY_TIMES) ?? 0);
    if (test.errors.length === 0 || willRetry) return;
    hasFailed = true;
    events.failed({
      ...failureFrom(error, file, inHook.has(test) ? 'hook' : 'test'),
      test: referenceTo(test, position),
    });
  };

  const own = environment.handleTestEvent?.bind(environment);
  environment.handleTestEvent = (event, state) => {
    follow(event, state);
    return own?.(event, state);
  };
}

function referenceTo(child: CircusTest | Block, root: string): TestReference {
  const { parent, name } = child;
  if (!parent) return { position: root, titles: [] };
  const above = referenceTo(parent, root);
  return {
    position: `${above.position}${above.position && '.'}${parent.children.indexOf(child)}`,
    titles: [...above.titles, name],
  };
}
