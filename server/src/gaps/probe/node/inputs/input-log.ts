// One file for all the processes of a suite. It holds the inputs that belong to no single run of a test file.
import { paths } from '../paths';
import { existsSync, openSync, readFileSync, writeSync } from '../real-fs';

export const INPUT_LOG_VARIABLE = 'TS_ORACLE_INPUTS';

/** The preload, the test workers and the module hooks are separate bundles, so they share the watch through a global. */
export const INPUT_WATCH = Symbol.for('ts-oracle.inputs');

/** `shared`: an input of every test unit. `outsideWorkers`: of a fresh run, or of a process that a test starts. */
export type InputScope = 'shared' | 'outsideWorkers';

const { parse, stringify } = JSON;

export function inputLogIn(scratch: string): string {
  return paths.join(scratch, 'inputs.jsonl');
}

/** For a child that is given an environment of its own. */
export function inputLogVariable(): Record<string, string> {
  const file = process.env[INPUT_LOG_VARIABLE];
  return file === undefined ? {} : { [INPUT_LOG_VARIABLE]: file };
}

/** Returns a function that appends an input, unless the log has it, as every fresh run loads the same packages. */
export function openInputLog(file: string, scope: InputScope): (input: string) => void {
  let log: { descriptor: number; lines: Set<string> } | undefined;
  return (input) => {
    try {
      log ??= { descriptor: openSync(file, 'a'), lines: new Set(linesOf(file)) };
      const line = stringify([scope, input]);
      if (!log.lines.has(line)) writeSync(log.descriptor, `${line}\n`);
    } catch {
      // A process that outlives its run finds the folder gone.
    }
  };
}

export function readInputLog(file: string): Record<InputScope, string[]> {
  const inputs: Record<InputScope, string[]> = { shared: [], outsideWorkers: [] };
  for (const line of new Set(existsSync(file) ? linesOf(file) : [])) {
    const [scope, input]: [InputScope, string] = parse(line);
    inputs[scope].push(input);
  }
  return inputs;
}

function linesOf(file: string): string[] {
  return readFileSync(file, 'utf8').split('\n').slice(0, -1);
}
