// Sorts the commands of a test script into the calls of test runners, and the steps around those.
import type { RunnerDefinition } from '../runner';
import type { Invocation } from './invocation';
import { programNamed } from './program-name';
import type { ScriptCommand, ScriptLine } from './script-commands';
import { SUBSTITUTED } from './shell';
import { kindOfStep, type StepKind } from './step-kinds';
import { unwrap } from './wrappers';

export interface RunnerCall {
  definition: RunnerDefinition;
  call: Invocation;
  folder: string;
  /** Only running the script shows how the runner is called. */
  isWrapped?: boolean;
}

export interface Step extends ScriptLine {
  kind: Exclude<StepKind, 'check'>;
  /** Its text does the same without the rest of the script. */
  standsAlone: boolean;
}

export interface TestScript {
  calls: RunnerCall[];
  /** Those before the last call, and those after it. */
  steps: Step[];
  laterSteps: Step[];
  /** It has no call, but a shell script or a makefile that may hide one. */
  mayHideCall: boolean;
  /** Its exit code may not be that of its tests. */
  mayHideFailure: boolean;
}

const RUNS_OTHER_PACKAGES = /^(?:turbo|nx|lerna|npm|pnpm|yarn|workspaces?)$/;
const SHELL_SCRIPT = /^(?:.*\.sh|(?:ba|z)?sh|make|just)$/;

export function readTestScript(commands: ScriptCommand[], definitions: RunnerDefinition[]): TestScript {
  const calls = commands.map((command) => callIn(command, definitions));
  const lastCall = calls.findLastIndex(Boolean);
  // Without a call in sight, the first command that is not understood is taken to run the tests.
  const end = lastCall < 0 ? commands.findIndex((command) => kindOf(command) === 'other') : lastCall;
  const linesOfCalls = new Set(commands.flatMap(({ line }, at) => (calls[at] ? line : [])));
  const stepsAmong = (some: ScriptCommand[]): Step[] => {
    const steps = new Map<ScriptLine, Step>();
    for (const command of some) {
      const { line, standsAlone } = command;
      const kind = kindOf(command);
      if (kind !== 'check' && !linesOfCalls.has(line) && !steps.has(line))
        steps.set(line, { ...line, kind, standsAlone });
    }
    return [...steps.values()];
  };
  return {
    calls: calls.flatMap((found) => found ?? []),
    steps: stepsAmong(commands.slice(0, Math.max(0, end))),
    laterSteps: end < 0 ? [] : stepsAmong(commands.slice(end + 1)),
    mayHideCall: lastCall < 0 && SHELL_SCRIPT.test(commands[end]?.program ?? ''),
    mayHideFailure: commands[end]?.isFailureHidden ?? false,
  };
}

/** The known compilers and file commands of a script that nobody asked to run. Its other steps may publish or upload. */
export function compilerSteps(commands: ScriptCommand[]): Step[] {
  const steps = new Map<ScriptLine, Step>();
  for (const command of commands) {
    const { line, standsAlone } = command;
    const kind = kindOfStep({ ...command, script: '' });
    if (kind === 'build' || kind === 'files') steps.set(line, { ...line, kind, standsAlone });
  }
  return [...steps.values()];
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

function kindOf(command: ScriptCommand): StepKind {
  const writesFile =
    /^(?:echo|printf)$/.test(command.program) && />\s*(?!&|\/dev\/|nul\b)\S/.test(command.line.text);
  return writesFile ? 'files' : kindOfStep(command);
}

function callIn(command: ScriptCommand, definitions: RunnerDefinition[]): RunnerCall | undefined {
  const { program, args, variables, inherited, nodeArgs, line, needsShell } = command;
  const given = { program, args, variables, inherited, nodeArgs };
  const direct = asRunnerCall(given, line.folder, definitions);
  if (direct) return { ...direct, isWrapped: needsShell || JSON.stringify(given).includes(SUBSTITUTED) };
  if (RUNS_OTHER_PACKAGES.test(program) || kindOfStep({ ...command, script: '' }) !== 'other')
    return undefined;

  // An unknown wrapper takes the runner's command as its last words, or as one word.
  const words = args.flatMap((word) => word.split(' '));
  const programs = new Set(definitions.flatMap((definition) => definition.programs));
  const at = words.findIndex(
    (word) => programs.has(word) || (word.includes('node_modules') && programs.has(programNamed(word))),
  );
  const inner = unwrap(words.slice(at), line.folder);
  const wrapped =
    at < 0
      ? undefined
      : asRunnerCall({ ...given, program: inner.program, args: inner.args }, line.folder, definitions);
  return wrapped && { ...wrapped, isWrapped: true };
}
