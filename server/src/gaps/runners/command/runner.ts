import path from 'node:path';
import { runCommands } from '../process/fresh-run';
import type { Launch } from '../process/process-group';
import { freshOnlySession, type TestRunner } from '../runner';
import type { ScriptLine } from '../script/script-commands';

export function inShell({ text, folder, variables }: ScriptLine): Launch {
  return { args: [path.join(__dirname, 'command-shell.js'), text], folder, variables };
}

/** Any command that runs the tests in Node. All that is known of a run is its exit code, and what it read. */
export function commandRunner(folder: string, command: string): TestRunner {
  return {
    name: 'the command',
    version: '',
    folder,
    commands: [command],
    capabilities: { runsSubpackages: true },
    open: async () =>
      freshOnlySession('a command shows neither which tests reach a mutant nor what they see'),
    runFresh: (context, job) =>
      runCommands(context, job, [
        {
          launch: () => inShell({ text: command, folder, variables: {} }),
          read: () => ({ testFiles: [], testsRun: 1 }),
        },
      ]),
    replayLine: () => command,
  };
}
