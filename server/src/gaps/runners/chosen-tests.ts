// With --tests, only the test files that match some globs count.
import { matchesAny, relativeTo } from '../../files';
import { TESTS_VARIABLE } from '../probe/core/protocol';

interface TestChoice {
  root: string;
  tests?: string[];
}

/** Takes absolute paths. */
export function isChosenBy({ root, tests }: TestChoice): (file: string) => boolean {
  if (!tests) return () => true;
  const matches = matchesAny(tests);
  return (file) => matches(relativeTo(root, file));
}

/** The same, inside a runner's process. */
export function isChosenHere(): (file: string) => boolean {
  return isChosenBy(JSON.parse(process.env[TESTS_VARIABLE] ?? '{}'));
}
