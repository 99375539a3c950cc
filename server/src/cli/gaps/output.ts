// What `gaps` and `merge` have in common: their options for output, what they print, and how they exit.
import { Option, type Command } from 'commander';
import {
  isComplete,
  overviewOf,
  unknownCounts,
  withSharedCauses,
  type FoldedGap,
  type GapRun,
} from '../../gaps';
import { CONFIG_FILE } from '../../config';
import { printGapAnnotations } from './github';
import { gapsText } from './text';
import { EXIT, inProject, type CommonOptions } from '../output/outcome';
import { paint, printJson, printLines } from '../output/terminal';

export interface OutputOptions extends CommonOptions {
  out?: string;
  all?: boolean;
  failOnGaps?: boolean;
  format: 'text' | 'json' | 'github';
}

export function withOutputOptions(command: Command): Command {
  return command
    .option('--all', 'list every gap, even the minor and the accepted; --fail-on-gaps then counts the minor')
    .option('--out <dir>', 'write the reports here, instead of .ts-oracle/gaps')
    .option('--fail-on-gaps', 'exit with 1 if there is a gap, or else with 2 if any code was not judged')
    .addOption(
      new Option('--format <format>', 'what stdout holds')
        .choices(['text', 'json', 'github'])
        .default('text'),
    );
}

export function reportRun(
  options: OutputOptions,
  find: (root: string) => Promise<GapRun>,
  asText: typeof gapsText = gapsText,
): Promise<void> {
  const json = options.json || options.format === 'json';
  return inProject({ ...options, json }, async (root) => {
    const run = await find(root);
    if (json) printJson(gapsJson(run));
    else if (options.format === 'github') printGapAnnotations(run, root, options.all);
    else printLines(process.stdout, asText(run, options.all));
    if (run.stopped) return EXIT.refused;
    return options.failOnGaps ? gate(run, options.all) : EXIT.done;
  });
}

/** Code that was not judged may have gaps, so it does not pass. Failing tests come before gaps, which they may close. */
function gate({ results }: GapRun, countsMinor = false): number {
  const overview = overviewOf(results);
  const gaps = overview.gaps + (countsMinor ? overview.minorGaps : 0);
  if (gaps > 0 && overview.setAside.length === 0) return EXIT.findings;
  if (isComplete(overview)) return EXIT.done;
  printLines(process.stderr, [
    paint(
      'red',
      `--fail-on-gaps does not pass with ${unknownCounts(overview.totals.pending, overview.leftOut.length, overview.setAside.length)}.`,
    ),
    `Remove each cause, or leave that code out: a file with "exclude" in ${CONFIG_FILE}, a line with an ignore comment.`,
  ]);
  return EXIT.refused;
}

function gapsJson({ results, stopped, cached, notes, verification, reports, since }: GapRun): object {
  const mutants = Object.values(results.files).flatMap(withSharedCauses);
  const overview = overviewOf(results);
  return {
    status: stopped ? 'stopped' : 'done',
    complete: !stopped && isComplete(overview),
    gaps: { open: overview.gaps, minor: overview.minorGaps, accepted: overview.acceptedGaps },
    totals: overview.totals,
    leftOut: overview.leftOut,
    setAside: overview.setAside,
    tests: overview.tests,
    cached,
    mutants: mutants.map(
      ({ id, file, symbol, operator, location, replacement, label, status, reason, killedBy, gap }) => ({
        id,
        file,
        symbol,
        operator,
        location,
        replacement,
        label,
        status,
        statusReason: reason,
        killedBy,
        gap,
      }),
    ),
    unowned: overview.unowned,
    since: since && { closed: idsOf(since.closed), new: idsOf(since.added) },
    notes,
    verification: verification && {
      checked: verification.checked,
      disagreements: verification.disagreements.map(({ mutant, plain }) => ({
        id: mutant.id,
        reported: mutant.status,
        plain: plain.status,
        reason: plain.reason,
      })),
    },
    reports,
  };
}

function idsOf(gaps: FoldedGap[]): string[] {
  return gaps.flatMap(({ mutants }) => mutants.map(({ id }) => id));
}
