import path from 'node:path';
import { runCommands } from '../process/fresh-run';
import type { Launch } from '../process/process-group';
import { freshOnlySession, type TestRunner } from '../runner';
import type { ScriptLine } from '../script/script-commands';

/** For `NODE_OPTIONS`. */
export const SKIP_CHECKS = `--require ${JSON.stringify(path.join(__dirname, 'steps-watch.js'))}`;

/** We may have been started by a script with the name of a check. */
export function skippingChecks(launch: Launch): Launch {
  return { ...launch, nodeOptions: SKIP_CHECKS, variables: { ...launch.variables, npm_lifecycle_event: '' } };
}

export function inShell({ text, folder, variables }: ScriptLine): Launch {
  return { args: [path.join(__dirname, 'command-shell.js'), text], folder, variables };
}

/** Any command that runs the tests in Node. All that is known of a run is its exit code, and what it read. */
export function commandRunner(
  folder: string,
  command: string,
  adapt = (launch: Launch): Launch => launch,
): TestRunner {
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
          launch: () => adapt(inShell({ text: command, folder, variables: {} })),
          read: () => ({ testFiles: [], testsRun: 1 }),
        },
      ]),
    replayLine: () => command,
  };
}
