import path from 'node:path';
import { runCommands } from '../process/fresh-run';
import { freshOnlySession, type TestRunner } from '../runner';

/** Any command that runs the tests in Node. All that is known of a run is its exit code, and what it read. */
export function commandRunner(root: string, command: string): TestRunner {
  return {
    name: 'the command',
    version: '',
    folder: root,
    commands: [command],
    capabilities: { runsSubpackages: true },
    skippedCommands: [],
    open: async () =>
      freshOnlySession('a command shows neither which tests reach a mutant nor what they see'),
    runFresh: (context, job) =>
      runCommands(context, job, [
        {
          launch: () => ({
            args: [path.join(__dirname, 'command-shell.js'), command],
            folder: root,
            variables: {},
          }),
          read: () => ({ testFiles: [], testsRun: 1 }),
        },
      ]),
    replayLine: () => command,
  };
}
