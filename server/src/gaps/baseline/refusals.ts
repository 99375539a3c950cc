import { CONFIG_FILE } from '../../config';
import { relativeTo } from '../../files';
import { Refusal } from '../../refusal';
import { quote, withFullStop } from '../../text';
import type { BaselineOutcome, SetAsideTest } from '../model';
import type { Failure } from '../probe/core/protocol';
import { testName } from '../report/wording';
import { nodeMismatch } from '../runners/process/node-version';
import type { RunnerContext, TestRunner } from '../runners/runner';

/** The tests do not pass, or not every time, with no mutant. */
export class BaselineRefusal extends Refusal {
  readonly outcome: BaselineOutcome;

  constructor(
    cause: string,
    fix: string,
    found: { status: 'failing' | 'flaky'; file?: string },
    readonly failure?: Failure,
  ) {
    super(cause, fix);
    this.outcome = { ...found, cause, fix };
  }
}

/** The test that an error is about, if it is about one. */
export function failingTestOf(
  error: unknown,
): (Pick<SetAsideTest, 'file' | 'titles'> & Pick<Failure, 'wholeError'>) | undefined {
  if (!(error instanceof BaselineRefusal && 'file' in error.outcome && error.outcome.file)) return undefined;
  const { test, wholeError } = error.failure ?? {};
  return { file: error.outcome.file, titles: test?.titles ?? [], wholeError };
}

export async function failingBaseline(
  context: RunnerContext,
  runner: TestRunner,
  failure: Failure,
): Promise<Refusal> {
  const { root, node } = context;
  if (failure.foundNoTests) return noTests(runner, context);
  const { subject, replay, file } = describe(root, runner, failure);
  if (failure.isOurs)
    return new Refusal(
      `The tests pass by themselves, but not while TS Oracle watches them, which is its own fault: ${subject}: ${withFullStop(failure.message)}`,
      `Please report this. Until it is fixed, choose the other test files with --tests, or "gaps.tests" in ${CONFIG_FILE}.`,
    );
  const mismatch = await nodeMismatch(node, runner.folder);
  return new BaselineRefusal(
    `The tests fail with no mutant: ${subject}: ${withFullStop(failure.message)}${mismatch ? ` ${mismatch}` : ''}`,
    `Make them pass first. Replay: ${replay}`,
    { status: 'failing', file },
    failure,
  );
}

export function flakyBaseline(root: string, runner: TestRunner, failure: Failure): Refusal {
  const { subject, replay, file } = describe(root, runner, failure);
  return new BaselineRefusal(
    `A test is flaky; with no mutant it both passed and failed: ${subject}: ${withFullStop(failure.message)}`,
    `Make it pass every time. Replay: ${replay}`,
    { status: 'flaky', file },
    failure,
  );
}

export function setAsideTest(
  root: string,
  runner: TestRunner,
  {
    failure: { test, message, isOurs, file = runner.folder },
    isFlaky,
  }: { failure: Failure; isFlaky: boolean },
): SetAsideTest {
  const place = { file: relativeTo(root, file), titles: test?.titles ?? [] };
  const blame = isOurs ? 'It passes by itself, so this is a fault of TS Oracle: ' : '';
  return { ...place, message: blame + message, isFlaky, replay: runner.replayLine(root, place) };
}

export class NoTests extends Refusal {}

export function noTests(runner: TestRunner, { tests }: RunnerContext): Refusal {
  if (tests)
    return new NoTests(
      `No test that ${runner.name} runs in ${runner.folder} matches ${tests.map(quote).join(' or ')}.`,
      'Give --tests, or "gaps.tests" in the config, as a glob from the root, such as "src/**/*.test.ts".',
    );
  return new NoTests(
    `${runner.name} found no tests to run in ${runner.folder}.`,
    `Add a test that "${runner.commands[0]}" runs.`,
  );
}

function describe(
  root: string,
  runner: TestRunner,
  { file, test }: Failure,
): { subject: string; replay: string; file?: string } {
  if (file === undefined) return { subject: runner.name, replay: runner.commands.join('; ') };
  const place = { file: relativeTo(root, file), titles: test?.titles ?? [] };
  return { subject: testName(place), replay: runner.replayLine(root, place), file: place.file };
}
