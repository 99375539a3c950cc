// What `gaps` and `merge` have in common: their options for output, what they print, and how they exit.
import { Option, type Command } from 'commander';
import { isComplete, overviewOf, withSharedCauses, type FoldedGap, type GapRun } from '../../gaps';
import { exitCodeOf, parseScore, scoreOf, type Gates } from './gates';
import { printGapAnnotations } from './github';
import { gapsText } from './text';
import { EXIT, inProject, type CommonOptions } from '../output/outcome';
import { printJson, printLines } from '../output/terminal';

export interface OutputOptions extends CommonOptions, Gates {
  out?: string;
  format: 'text' | 'json' | 'github';
}

export function withOutputOptions(command: Command): Command {
  return command
    .option('--all', 'list every gap, even the minor and the accepted; --fail-on-gaps then counts the minor')
    .option('--out <dir>', 'write the reports here, instead of .ts-oracle/gaps')
    .option('--fail-on-gaps', 'exit with 1 if there is a gap, or else with 2 if any code was not judged')
    .option(
      '--min-score <percent>',
      'exit with 1 if a smaller share of the judged mutants is detected',
      parseScore,
    )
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
    return exitCodeOf(overviewOf(run.results), options);
  });
}

function gapsJson({ results, stopped, cached, notes, verification, reports, since }: GapRun): object {
  const mutants = Object.values(results.files).flatMap(withSharedCauses);
  const overview = overviewOf(results);
  return {
    status: stopped ? 'stopped' : 'done',
    complete: !stopped && isComplete(overview),
    gaps: { open: overview.gaps, minor: overview.minorGaps, accepted: overview.acceptedGaps },
    totals: overview.totals,
    score: scoreOf(overview),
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
