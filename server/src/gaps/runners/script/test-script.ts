// Sorts the commands of a test script into the calls of test runners, and the steps that prepare for those.
import type { RunnerDefinition } from '../runner';
import type { Invocation } from './invocation';
import type { ScriptCommand, ScriptLine } from './script-commands';
import { SUBSTITUTED } from './shell';
import { kindOfStep, type StepKind } from './step-kinds';
import { programNamed } from './program-name';
import { unwrap } from './wrappers';

export interface RunnerCall {
  definition: RunnerDefinition;
  call: Invocation;
  folder: string;
  /** Set where only running this line shows how the runner is called. */
  wrapper?: ScriptLine;
}

export interface Step extends ScriptLine {
  kind: Exclude<StepKind, 'check'>;
}

export interface TestScript {
  calls: RunnerCall[];
  /** Those before the last call. */
  steps: Step[];
  /** The later ones that use the program of an earlier one, as to stop a server that it has started. */
  teardown: Step[];
  /** It removes files, so its tests may need to find none from their last run. */
  cleansUp: boolean;
  /** Where it has no call: the shell script or makefile that may hide one. */
  hidden?: ScriptLine;
}

const RUNS_OTHER_PACKAGES = /^(?:turbo|nx|lerna|npm|pnpm|yarn|workspaces?)$/;
const SHELL_SCRIPT = /^(?:.*\.sh|(?:ba|z)?sh|make|just)$/;

export function readTestScript(commands: ScriptCommand[], definitions: RunnerDefinition[]): TestScript {
  const calls = commands.map((command) => callIn(command, definitions));
  const hiddenAt = commands.findLastIndex(({ program }) => SHELL_SCRIPT.test(program));
  const lastCall = calls.findLastIndex(Boolean);
  const end = Math.max(0, lastCall < 0 ? hiddenAt : lastCall);
  const linesOfCalls = new Set(commands.flatMap(({ line }, at) => (calls[at] ? line : [])));
  const wrappers = new Set(calls.map((found) => found?.wrapper?.text));
  const stepsAmong = (some: ScriptCommand[]): Step[] =>
    some.flatMap((command, at): Step[] => {
      const { line, outerLine = line } = command;
      const kind = kindOfStep(command);
      const isRepeat = some.slice(0, at).some((other) => (other.outerLine ?? other.line) === outerLine);
      const isPartOfCall = linesOfCalls.has(line) || wrappers.has(outerLine.text);
      return kind === 'check' || isRepeat || isPartOfCall ? [] : [{ ...outerLine, kind }];
    });
  const [before, after] = [commands.slice(0, end), commands.slice(end + 1)];
  const started = before.filter((command) => kindOfStep(command) === 'other' && command.program !== 'node');
  return {
    calls: calls.flatMap((found) => found ?? []),
    steps: stepsAmong(before),
    teardown: stepsAmong(after.filter(({ program }) => started.some((other) => other.program === program))),
    cleansUp: commands.some((command) => kindOfStep(command) === 'files'),
    hidden: lastCall < 0 ? commands[hiddenAt]?.line : undefined,
  };
}

/** For a call that is known exactly, such as one that has been seen. */
export function asRunnerCall(
  given: Invocation,
  folder: string,
  definitions: RunnerDefinition[],
): RunnerCall | undefined {
  return definitions
    .filter(({ programs }) => programs.includes(given.program ?? ''))
    .flatMap((definition) => {
      const call = definition.relevantCall(given);
      return call ? { definition, call, folder } : [];
    })[0];
}

function callIn(command: ScriptCommand, definitions: RunnerDefinition[]): RunnerCall | undefined {
  const { line, outerLine, scripts: _, ...given } = command;
  const needsShell = JSON.stringify([given.args, given.variables, given.nodeArgs]).includes(SUBSTITUTED);
  const direct = asRunnerCall(given, line.folder, definitions);
  if (direct) return { ...direct, wrapper: outerLine ?? (needsShell ? line : undefined) };
  if (RUNS_OTHER_PACKAGES.test(given.program) || kindOfStep({ ...command, scripts: [] }) !== 'other')
    return undefined;

  // An unknown wrapper takes the runner's command as its last words, or as one word.
  const words = given.args.flatMap((word) => word.split(' '));
  const programs = new Set(definitions.flatMap((definition) => definition.programs));
  const at = words.findIndex(
    (word) => programs.has(word) || (word.includes('node_modules') && programs.has(programNamed(word))),
  );
  const { program, args } = unwrap(words.slice(at), line.folder);
  const wrapped = at < 0 ? undefined : asRunnerCall({ ...given, program, args }, line.folder, definitions);
  return wrapped && { ...wrapped, wrapper: outerLine ?? line };
}
