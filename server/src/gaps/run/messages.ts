// Everything that the stages of a run say to the user. The baseline and the judge give only data.
import { CONFIG_FILE, type AcceptedGap } from '../../config';
import { isOutside, relativeTo } from '../../files';
import { groupBy } from '../../group-by';
import { messageOf, Refusal } from '../../refusal';
import { firstOf, plural, quote, shorten } from '../../text';
import type { Baseline } from '../baseline/baseline';
import type { FreshRunCause, PendingCause } from '../causes';
import type { GapRequest, SetAsideTest } from '../model';
import type { BlockedAction } from '../probe/core/effects';
import { functionName, testName } from '../report/wording';

const MAX_SUBJECT = 200;
const MAX_MESSAGE = 160;
const MAX_FILES = 5;

export const LEFT_OUT = {
  noRunner: 'Its package has no supported test runner.',
  unfinished: 'The run ended before this file was judged.',
};

export const NOTES = {
  withoutRunner: (files: string[]) =>
    `Left out ${plural(files.length, 'file')} in packages with no supported test runner, such as ${files[0]}.`,
  packageLeftOut: (reason: string) => `Left out a package: ${reason}`,
  fileLeftOut: (reason: string) => `Left out: ${reason}`,
  outdatedAccepted: (entries: AcceptedGap[]) => {
    const names = entries.map(
      ({ file, function: symbol = '', change = '' }) => `${functionName({ file, symbol })} ${change}`,
    );
    return `This run found no code for ${plural(entries.length, 'accepted gap')}: ${firstOf(names, MAX_FILES).join('; ')}. If that code was edited or removed, remove the entry from ${CONFIG_FILE}.`;
  },
  scriptStarts: (command: string) => `Running ${quote(command)} up to its tests, for its other steps.`,
  scriptFailed: (command: string, message: string) =>
    `${quote(command)} failed before its tests, so they run without the rest of its steps: ${shorten(message, MAX_MESSAGE)}`,
  wholeScript: (command: string) =>
    `The tests pass with ${quote(command)}, but not as TS Oracle runs them, which is its own fault. So each mutant gets a run of that command, which is slow and measures no coverage.`,
  builtOutput: (file: string) =>
    `The tests load the built ${file}, where no mutant can reach them. If it is out of date, build it again. Otherwise import the source, or build it in the test script.`,
  changedFiles: (files: string[]) => {
    const more = files.length > MAX_FILES ? ` and ${files.length - MAX_FILES} more` : '';
    return `Changed while mutants ran: ${files.slice(0, MAX_FILES).join(', ')}${more}. If neither you nor another tool did that, a mutant may have: check with "git diff".`;
  },
  setAside: (tests: SetAsideTest[]) =>
    `Set aside ${plural(tests.length, 'test')} that ${tests.length > 1 ? 'fail' : 'fails'} with no mutant: ${firstOf(tests.map(testName), MAX_FILES).join('; ')}. The verdicts are those of the other tests.`,
  notCached: (error: unknown) => `Verdicts are not cached: ${withFix(error)}`,
  budgetSpent:
    'The search ran out of time for some gaps, so another run may write other tests. Give it a larger budget.',
  notCompiled: (reason: string) => `The new tests were not type-checked: ${reason}`,
  noSandbox: 'Some pending mutants can only be judged in a sandbox. Install bubblewrap 0.11 or later.',
};

export function commandWithTests(): Refusal {
  return new Refusal(
    'Test files cannot be chosen for a command, as it does not say which it runs.',
    'Name the test files in the command, and leave out --tests and "gaps.tests".',
  );
}

export function noSuchMutant(id: string): Refusal {
  return new Refusal(
    `No mutant has the id "${id}" in the code as it is now.`,
    'Run "ts-oracle gaps" for the current ids.',
  );
}

/** A missing compiler is worth a note only where one is expected. */
export function typeCheckNote(failure: unknown, types: GapRequest['types']): string | undefined {
  const isMissing = failure instanceof Refusal && failure.kind === 'typescript-unresolvable';
  return isMissing && types === 'if-installed'
    ? undefined
    : `Some survivors were not type-checked: ${withFix(failure)}`;
}

export function baselineNotes(root: string, { files }: Baseline): string[] {
  const cold = files
    .filter(
      ({ canRunWarm, file, remembered }) => !canRunWarm && !remembered && file.runsIn === 'reused worker',
    )
    .map(({ file }) => relativeTo(root, file.path));
  if (cold.length === 0) return [];
  return [
    `Slow: ${plural(cold.length, 'test file')} cannot run twice in one process, such as ${cold.toSorted()[0]}. So each mutant needs a new process, until those tests reset the state that they leave.`,
  ];
}

export function flakyNotes(root: string, { files }: Baseline): string[] {
  return files
    .filter(({ history }) => history.isFlaky)
    .map(
      ({ file }) =>
        `A test in ${relativeTo(root, file.path)} fails by chance, with no mutant. Those failures were not counted as kills.`,
    );
}

/** Such a note explains a wait, and says nothing of the result. */
export function isAboutSpeed(note: string): boolean {
  return /^(?:Slow: |A fresh run of the tests )/.test(note);
}

/** `causes` has one for each mutant. */
export function freshRunNotes(causes: FreshRunCause[], runner: string): string[] {
  return Array.from(
    groupBy(causes, (cause) => [freshRunReason(cause, runner)]),
    ([reason, { length }]) =>
      `A fresh run of the tests is needed for ${length > 1 ? 'each of ' : ''}${plural(length, 'mutant')}, which is slow: ${reason}.`,
  );
}

function freshRunReason(cause: FreshRunCause, runner: string): string {
  switch (cause.kind) {
    case 'read-by-test':
      return `${cause.test} reads the source from disk, or runs it in another process`;
    case 'erases-import':
      return `the mutant leaves an import unused, which may take away the side effects of ${cause.module}`;
    case 'test-fails':
      return `a test fails on the instrumented code, but not by itself, which is a fault of TS Oracle (${testName(cause.test)}: ${shorten(cause.message, MAX_MESSAGE)})`;
    case 'left-as-written':
      return `TS Oracle's instrumentation would break or change code in ${cause.file}, as where a compile-time plugin reads it`;
    case 'runner-limit':
      return cause.text;
    default:
      return {
        'no-switch':
          'a mutant that you listed in ts-oracle.json replaces a declaration or several statements, or is in a component',
        recompiled: 'a mutant changes how its component is compiled, as by taking a dependency from a `$:`',
        'runs-before-tests': 'the mutated code runs before the tests start, as in a global setup',
        'imported-by-config': 'the config of the tests imports the source',
        'run-by-setup': 'the global setup runs the source in another process',
        'read-by-program': 'a program other than Node reads the source',
        'setup-fails': 'the global setup fails on the instrumented code',
        'runner-died': `the main process of ${runner} died while a mutant ran`,
        blocked: 'a mutant changes files or starts programs that the tests do not',
        'long-loop': 'a mutant makes a loop very long',
        'exits-with-zero': 'a mutant ends the test process with exit code 0',
      }[cause.kind];
  }
}

export function pendingReason(root: string, cause: PendingCause): string {
  switch (cause.kind) {
    case 'blocked':
      return blockedReason(root, cause.action);
    case 'fails-sometimes':
      return `With this mutant a test fails only on some runs: ${cause.message}`;
    case 'fails-before-mutant':
      return `A test failed before the mutant was reached, so it is flaky: ${cause.message}`;
    case 'renamed-test':
      return `A test failed whose name the mutant may have changed, so it may be one that fails anyway. Make those pass: ${cause.message}`;
    case 'fails-unmutated':
      return `The tests now fail on the unmutated code too. An earlier mutant may have broken a server or a database, so reset it and run again: ${cause.message}`;
    case 'only-failing-test':
      return `No passing test is known to reach this code, and ${testName(cause.test)} fails with no mutant. Make it pass.`;
    case 'built-output':
      return `The tests load the built ${cause.file}, not this source file.`;
    default:
      return {
        'machine-busy':
          'A test timed out twice while the machine was too busy to run it. Run again when it is idle, or with fewer workers.',
        'not-reached-again': 'The tests reached this code without the mutant, but not with it.',
        'no-test-ran': 'No test ran with this mutant.',
        'not-served':
          "The tests never got the mutant's text, as when they load a compiled copy of this file from a cache. Turn that cache off for the tests.",
        'read-by-program':
          'A program other than Node, such as a bundler, reads this file from disk, where the mutant is not.',
      }[cause.kind];
  }
}

export function blockedTest(root: string, action: BlockedAction): string {
  return blockedReason(root, action, 'A test', 'the saved tests of its file do');
}

function blockedReason(
  root: string,
  { kind, subject, folder }: BlockedAction,
  who = 'The mutant',
  others = 'the unmutated tests do',
): string {
  const named = (file: string): string => {
    const name = relativeTo(root, file);
    return name === '' ? 'the project folder' : quote(isOutside(name) ? file : name);
  };
  const text = quote(shorten(subject, MAX_SUBJECT));
  if (kind === 'irreversible')
    return `${who} was stopped from running ${text}, as what that changes could not be undone.`;
  const attempt = {
    write: `changing ${named(subject)}`,
    program: `running ${text}${folder ? ` in ${named(folder)}` : ''}`,
    input: `sending other input to ${text}`,
    address: `connecting to ${text}`,
    addon: `handing ${named(subject)} to native code`,
    signal: `sending a signal to process ${subject}`,
  }[kind];
  return `${who} was stopped from ${attempt}, which ${others} not do.`;
}

function withFix(error: unknown): string {
  return error instanceof Refusal ? `${error.message} ${error.fix}` : messageOf(error);
}
