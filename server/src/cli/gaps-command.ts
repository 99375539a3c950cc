import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';
import {
  isGap,
  parseTarget,
  tally,
  unownedFunctions,
  type FoldedGap,
  type GapRun,
  type Target,
} from '../gaps';
import { isOutside, relativeTo } from '../source';
import { Workspace } from '../workspace';
import { gapsText, mutantText } from './gaps-text';
import { EXIT, inProject, type CommonOptions } from './outcome';
import { Progress } from './progress';
import { painterFor, printJson } from './terminal';

interface GapsOptions extends CommonOptions {
  workers?: number;
  mutant?: string;
  verify?: boolean;
  strict?: boolean;
  out?: string;
  failOnGaps?: boolean;
  format: 'text' | 'json';
}

export function addGapsCommand(program: Command): void {
  program
    .command('gaps')
    .description('find the changes to the code that no test would notice')
    .argument('[targets...]', 'PATH, PATH:FROM-TO or PATH#symbol (default: every source file)')
    .option('--strict', 'count weak kills as gaps too')
    .option('--workers <n>', 'how many test processes run at once', parseWorkers)
    .option('--mutant <id>', 'replay one mutant')
    .option('--verify', 'check every verdict the slow way, in a fresh runner')
    .option('--out <dir>', 'write the reports here, instead of .ts-oracle/gaps')
    .option('--fail-on-gaps', 'exit with 1 if there is a gap')
    .addOption(new Option('--format <format>', 'what stdout holds').choices(['text', 'json']).default('text'))
    .action((targets: string[], _: unknown, command: Command) => {
      const options = command.optsWithGlobals<GapsOptions>();
      const json = options.json || options.format === 'json';
      return inProject({ ...options, json }, (root) => findGaps(root, targets, { ...options, json }));
    });
}

async function findGaps(root: string, targets: string[], options: GapsOptions): Promise<number> {
  const request = {
    targets: targets.map((target) => resolveTarget(root, target)),
    mutantId: options.mutant,
    verify: options.verify,
    strict: options.strict,
    workers: options.workers,
    node: process.execPath,
    out: options.out && path.resolve(options.out),
  };
  const workspace = new Workspace(root);
  const progress = new Progress();
  const stop = new AbortController();
  // Once: a second Ctrl-C ends us at once, and the runner then ends itself.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => stop.abort());
  const run = await workspace
    .findGaps(request, { signal: stop.signal, onEvent: (event) => progress.show(event) })
    .finally(() => {
      progress.clear();
      workspace.dispose();
    });

  const mutants = Object.values(run.results.files).flatMap((file) => file.mutants);
  if (options.json) printJson(gapsJson(run));
  else
    process.stdout.write(
      (options.mutant === undefined ? gapsText : mutantText)(run, painterFor(process.stdout)),
    );
  if (run.stopped) return EXIT.refused;
  return options.failOnGaps && mutants.some(isGap) ? EXIT.findings : EXIT.done;
}

/** From the current folder, as a shell completes it; or else from the root, as the reports print it. */
function resolveTarget(root: string, text: string): Target {
  const bases = [process.cwd(), root].filter((base) => !isOutside(relativeTo(root, base)) || base === root);
  const locate = (file: string): string | undefined =>
    [...bases, process.cwd()]
      .map((base) => path.resolve(base, file))
      .find((candidate) => existsSync(candidate));
  const target = parseTarget(text, (file) => locate(file) !== undefined);
  const found = locate(target.path);
  return {
    ...target,
    path: relativeTo(root, found ? realpathSync(found) : path.resolve(bases[0] ?? root, target.path)),
  };
}

function parseWorkers(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= 64) return Number(text);
  throw new InvalidArgumentError('Give a whole number from 1 to 64.');
}

function gapsJson({ results, stopped, notes, verification, reports, since }: GapRun): object {
  const mutants = Object.values(results.files).flatMap((file) => file.mutants);
  return {
    status: stopped ? 'stopped' : 'done',
    totals: tally(mutants),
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
    unowned: unownedFunctions(results),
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
