import { intercept } from '../../../probe/core/intercept';
import type { Failure, TestReference } from '../../../probe/core/protocol';
import { paths } from '../../../probe/node/paths';
import { describeError, kindOf } from '../../../probe/node/worker/failures';
import type { TestEvents } from '../../../probe/node/worker/runtime';
import type { FailedExpectation, Jasmine, Node, Reporter, Result } from './api';

/** Passes on what happens to the specs of one run. Call it before any file is loaded. */
export function followSpecs(run: Jasmine, events: Pick<TestEvents, 'started' | 'ended' | 'failed'>): void {
  const known = new Map<string, TestReference>();
  const note = (node: Node, { position, titles, file }: TestReference): void => {
    for (const [index, child] of (node.children ?? []).entries()) {
      const own = {
        position: `${position}${position && '.'}${index}`,
        titles: [...titles, child.description],
        file,
      };
      if (known.has(child.id)) continue;
      known.set(child.id, own);
      note(child, own);
    }
  };
  let loading: string | undefined;
  run.loader = Object.create(run.loader);
  intercept(run.loader, 'load', async (proceed, [file]) => {
    loading = paths.resolve(String(file));
    try {
      return await proceed();
    } catch (error) {
      events.failed({ kind: 'error', ...describeError(error), by: 'import', file: loading });
      throw error;
    } finally {
      note(run.env.topSuite(), { position: '', titles: [], file: loading });
      // Only now, as many a helper puts its own reporter in place of all others.
      if (file === run.specFiles.at(-1)) run.addReporter(reporter);
    }
  });

  let current: TestReference | undefined;
  let hasStarted = false;
  // A reporter is also told of the specs that are skipped.
  run.env.beforeEach(() => {
    hasStarted = true;
    if (current) events.started(current, run.jasmine.DEFAULT_TIMEOUT_INTERVAL);
  });
  const fail = (
    { failedExpectations = [] }: Partial<Result>,
    test?: TestReference,
    file = test?.file,
  ): void => {
    const [first] = failedExpectations;
    if (first) events.failed({ ...failureOf(first, test !== undefined), test, file });
  };
  const reporter: Reporter = {
    specStarted({ id }) {
      current = known.get(id);
      hasStarted = false;
    },
    specDone(result) {
      if (current && hasStarted) events.ended(current);
      fail(result, current);
      if (result.status === 'failed' && !result.failedExpectations?.length)
        events.failed({
          kind: 'error',
          message: 'The spec has no expectations.',
          test: current,
          file: current?.file,
        });
    },
    suiteDone: (result) => fail(result, undefined, known.get(result.id)?.file),
    jasmineDone(result) {
      fail(result);
      const { overallStatus, incompleteReason: message = 'Jasmine counted a failure.' } = result;
      if (overallStatus === 'failed' || (overallStatus !== 'passed' && known.size > 0))
        events.failed({ kind: 'error', message, by: 'hook', isCount: true }, true);
    },
  };
}

function failureOf({ matcherName, message: whole }: FailedExpectation, isOfSpec: boolean): Failure {
  const said = describeError(whole);
  const { message } = said;
  if (kindOf(message) === 'timeout') return { kind: 'timeout', message };
  if (/^Unhandled promise rejection| thrown$/.test(message) && !isOfSpec)
    return { kind: 'unhandled', message };
  const isAssertion = Boolean(matcherName) || /^(?:Failed|AssertionError)\b/.test(message);
  return { kind: 'error', ...said, by: isAssertion ? 'assertion' : isOfSpec ? 'test' : 'hook' };
}
