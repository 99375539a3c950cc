import { parser as xmlParser } from 'sax';
import type { Failure } from '../../../probe/core/protocol';
import { describeError, kindOf } from '../../../probe/node/worker/failures';

/** A test that has run, or what bun reports in place of one. */
export interface TestCase {
  /** Relative to the folder that bun ran in. */
  file: string;
  /** Empty for an error outside any test. */
  titles: string[];
  failure?: Failure;
}

/** An error at an import or between tests, and a hook of a suite that fails. */
const NO_TEST = /^\((?:unhandled error|unnamed)\)$/;

/** In the order in which they ran. */
export function readJunit(xml: string): TestCase[] {
  const cases: TestCase[] = [];
  const suites: string[] = [];
  const parser = xmlParser(true);
  // Bun copies control characters from an error into its report.
  // oxlint-disable-next-line prefer-add-event-listener -- the parser is no event target
  parser.onerror = (): void => void parser.resume();
  parser.onclosetag = (tag): void => {
    if (tag === 'testsuite') suites.pop();
  };
  parser.onopentag = ({ name: tag, attributes }): void => {
    const { name = '', file = '', type, message }: Record<string, string> = Object(attributes);
    const last = cases.at(-1);
    if (tag === 'testsuite') suites.push(name);
    // The outermost suite is the file.
    if (tag === 'testcase')
      cases.push({ file, titles: NO_TEST.test(name) ? [] : [...suites.slice(1), name] });
    if (tag === 'skipped') cases.pop();
    if (tag === 'failure' && last) last.failure = failureOf({ name: type, message }, last.titles.length > 0);
  };
  parser.write(xml).close();
  return cases;
}

function failureOf(error: object, isOfTest: boolean): Failure {
  const said = describeError(error);
  const { message } = said;
  if (kindOf(message) === 'timeout') return { kind: 'timeout', message };
  return {
    kind: 'error',
    ...said,
    by: message.startsWith('Assertion') ? 'assertion' : isOfTest ? 'test' : 'import',
  };
}
