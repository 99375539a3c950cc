// How runners show themselves where it is not known which one is running: in a stack, a variable or an error message.
// The probe bundles this file, so it and the runners' `patterns.ts` hold data alone.
import { ava } from './ava/patterns';
import { bun } from './bun/patterns';
import { jasmine } from './jasmine/patterns';
import { jest } from './jest/patterns';
import { mocha } from './mocha/patterns';
import { nodeTest } from './node-test/patterns';
import { vitest } from './vitest/patterns';

/** Each is a part of a larger pattern, so it has no anchors and no flags. */
interface RunnerPatterns {
  /** The names of its packages. What their code reads is no input of the tests. */
  packages?: RegExp;
  /** What tests import of it. */
  apiImports?: RegExp;
  /** The packages that tests must share with the test worker, and that so stay loaded between runs. */
  sharedPackages?: RegExp;
  /** How the globals start that hold its state, which must not be reset between runs. */
  globals?: RegExp;
  /** How the variables start that it sets for its own processes. */
  ownVariables?: RegExp;
  /** The variables that change how it runs the tests. */
  settingVariables?: RegExp;
  /** The folders that it fills in `node_modules`. */
  cacheFolders?: RegExp;
  timeoutMessage: RegExp;
  /** How the message of a failed assertion starts, where the error has no other sign of being one. */
  assertionMessage?: RegExp;
  noTestsMessage?: RegExp;
  /** How a line of output starts that says why it could not run. */
  fatalMessage?: RegExp;
}

const PATTERNS: RunnerPatterns[] = [vitest, jest, mocha, nodeTest, jasmine, ava, bun];

/** The source of a pattern that matches that of any runner. */
export function anyRunner(name: keyof RunnerPatterns): string {
  return `(?:${PATTERNS.flatMap((patterns) => patterns[name]?.source ?? []).join('|')})`;
}

/** The folders in `node_modules` that runners and compilers fill as they go. */
export const TOOL_CACHE = new RegExp(
  String.raw`(?:^|[\\/])node_modules[\\/](?:\.cache|\.tmp|${anyRunner('cacheFolders')})(?:[\\/]|$)`,
);
