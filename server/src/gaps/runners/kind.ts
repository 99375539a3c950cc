import type { Manifest } from './script/manifest';
import type { TestRunner } from './runner';
import type { Invocation } from './script/test-script';

/** A test runner that can be detected. */
export interface RunnerKind {
  /** As `--runner` takes it. */
  name: string;
  /** The names that a script can call it by. */
  programs: string[];
  /** Keeps the arguments that bear on whether the tests pass. Nothing for a call that runs no tests. */
  narrow(call: Invocation): Invocation | undefined;
  /** Whether a package uses it, judged by the names in its folder, where the test script does not say. */
  isSetUpIn(names: string[], manifest: Manifest): boolean;
  /** The arguments to assume where a wrapper hides them. */
  assumed: string[];
  create(folder: string, invocations: Invocation[]): Promise<Omit<TestRunner, 'skippedCommands'>>;
}
