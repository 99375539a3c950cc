import type { Command } from 'commander';
import { closeSummary, DEFAULT_BUDGET_SECONDS, writeEdits, type CloseResult, type GapRun } from '../../gaps';
import { Refusal } from '../../refusal';
import { closeGaps } from '../../workspace';
import { EXIT, inProject, type CommonOptions } from '../output/outcome';
import { withProgress } from '../output/progress';
import { codeLine, paint, paragraphs, printJson, printLines, type Line } from '../output/terminal';
import { wholeNumber } from '../whole-number';
import { untilStopped } from '../with-workspace';
import { collect, resolveTarget, TARGETS_HELP } from './targets';

interface CloseOptions extends CommonOptions {
  write?: boolean;
  mutant?: string[];
  since?: string;
  tests?: string[];
  budget: number;
  workers?: number;
}

const MAX_BUDGET_SECONDS = 3600;

export function addCloseCommand(program: Command): void {
  program
    .command('close')
    .description('write tests that close gaps, prove them with the test runner, and print them as a diff')
    .argument('[targets...]', TARGETS_HELP)
    .option('--write', 'put the tests in their files')
    .option('--mutant <id>', 'close only the gap with this id; can be repeated', collect)
    .option('--since <rev>', 'close only the gaps in the lines changed since then')
    .option('--tests <glob>', 'count only these test files; can be repeated', collect)
    .option(
      '--budget <seconds>',
      'how long the search may take',
      wholeNumber(MAX_BUDGET_SECONDS),
      DEFAULT_BUDGET_SECONDS,
    )
    .option('--workers <n>', 'how many test processes run at once', wholeNumber(64))
    .action((targets: string[], _: unknown, command: Command) => {
      const options = command.optsWithGlobals<CloseOptions>();
      return inProject(options, async (root) => {
        const run = await close(root, targets, options);
        if (!run.closing)
          throw new Refusal('Stopped before the tests were proven.', 'Nothing was written. Run again.');
        if (options.write) await writeEdits(root, run.closing.edits);
        const { closed, open, diff } = run.closing;
        if (options.json) printJson({ closed, open, diff });
        else printLines(process.stdout, closeText(run, run.closing, options.write));
        return EXIT.done;
      });
    });
}

function close(root: string, targets: string[], options: CloseOptions): Promise<GapRun> {
  const { since, tests, workers, mutant: ids, budget: budgetSeconds } = options;
  const request = {
    since,
    tests,
    workers,
    targets: targets.map((target) => resolveTarget(root, target)),
    close: { ids, budgetSeconds },
    node: process.execPath,
  };
  return untilStopped(root, (workspace, signal) =>
    withProgress((onEvent) => closeGaps(workspace, request, { signal, onEvent }), false),
  );
}

function closeText(run: GapRun, closing: CloseResult, isWritten = false): Line[] {
  const { headline, caution, open } = closeSummary(run.results, closing);
  const next = isWritten
    ? `Written: ${closing.edits.map(({ file }) => file).join(', ')}.`
    : 'Nothing was changed. Add them with --write.';
  return paragraphs([
    closing.diff.split(/\r?\n/).slice(0, -1).map(diffLine),
    open.length > 0 ? [paint('bold', 'Still open:'), ...open.map((line) => `  ${line}`)] : [],
    [paint('bold', headline), ...(closing.closed.length > 0 ? [paint('yellow', caution), next] : [])],
  ]);
}

function diffLine(line: string): Line {
  const isHeader = /^(?:\+\+\+|---) /.test(line);
  return codeLine(
    line,
    isHeader ? 'bold' : line.startsWith('+') ? 'green' : line.startsWith('-') ? 'red' : undefined,
  );
}
