import path from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { mergeShards, RUNNER_NAMES, type GapRequest, type GapRun } from '../../gaps';
import { Refusal } from '../../refusal';
import { reportRun, withOutputOptions, type OutputOptions } from './output';
import { collect, resolveTarget, TARGETS_HELP } from './targets';
import { gapsText, mutantText } from './text';
import { EXIT, inProject } from '../output/outcome';
import { withProgress } from '../output/progress';
import { watchGaps } from './watch';
import { wholeNumber } from '../whole-number';
import { untilStopped } from '../with-workspace';

interface GapsOptions
  extends
    OutputOptions,
    Pick<GapRequest, 'workers' | 'verify' | 'strict' | 'since' | 'shard' | 'runner' | 'command' | 'tests'> {
  mutant?: string;
  types?: boolean;
  cache: boolean;
  witnesses: boolean;
  watch?: boolean;
}

const MAX_SHARDS = 1000;

export function addGapsCommand(program: Command): void {
  const gaps = program
    .command('gaps')
    .description('find the changes to the code that no test would notice')
    .argument('[targets...]', TARGETS_HELP)
    .option('--since <rev>', 'judge only the lines changed since then, and the code that has lost a test')
    .option('--tests <glob>', 'count only these test files; can be repeated', collect)
    .option('--strict', 'count weak kills as gaps too')
    .option('--types', "leave out the survivors that the project's compiler would reject")
    .option('--workers <n>', 'how many test processes run at once', wholeNumber(64))
    .addOption(new Option('--runner <name>', 'in place of the one that is detected').choices(RUNNER_NAMES))
    .addOption(
      new Option('--command <cmd>', 'run the tests with any other command, slowly').conflicts('runner'),
    )
    .option('--shard <i/n>', 'judge one of N equal parts, for "merge" to join', parseShard)
    .addOption(new Option('--mutant <id>', 'replay one mutant').conflicts(['since', 'shard']))
    .option('--no-cache', 'judge every mutant again, without the cache')
    .option('--no-witnesses', 'end with the verdicts, and look for no call that shows each gap')
    .addOption(
      new Option('--watch', 'judge again what each save affects').conflicts([
        'shard',
        'mutant',
        'verify',
        'failOnGaps',
        'minScore',
        'format',
      ]),
    )
    .option('--verify', "check every verdict in a fresh run of the project's own test command");
  withOutputOptions(gaps).action((targets: string[], _: unknown, command: Command) => {
    const options = command.optsWithGlobals<GapsOptions>();
    if (options.watch) return inProject(options, (root) => watch(root, targets, options));
    const asText = options.mutant === undefined ? gapsText : mutantText;
    return reportRun(options, (root) => findGaps(root, targets, options), asText);
  });
}

export function addMergeCommand(program: Command): void {
  const merge = program
    .command('merge')
    .description('join the shards of "gaps --shard" into one report')
    .argument('<files...>', 'the results.json of each shard');
  withOutputOptions(merge).action((files: string[], _: unknown, command: Command) => {
    const options = command.optsWithGlobals<OutputOptions>();
    return reportRun(options, (root) => mergeShards(root, files, options.out && path.resolve(options.out)));
  });
}

function findGaps(root: string, targets: string[], options: GapsOptions): Promise<GapRun> {
  const request = requestFor(root, targets, options);
  return untilStopped(root, (workspace, signal) =>
    withProgress((onEvent) => workspace.findGaps(request, { signal, onEvent })),
  );
}

async function watch(root: string, targets: string[], options: GapsOptions): Promise<number> {
  if (options.json)
    throw new Refusal(
      '--watch never ends, so it has no one JSON document to print.',
      'Read results.json after each run.',
    );
  const request = requestFor(root, targets, options);
  await untilStopped(root, (workspace, signal) => watchGaps(workspace, request, signal, options.all));
  return EXIT.done;
}

function requestFor(root: string, targets: string[], options: GapsOptions): GapRequest {
  const { verify, strict, workers, since, shard, runner, command, tests, witnesses } = options;
  return {
    verify,
    strict,
    workers,
    since,
    shard,
    runner,
    command,
    tests,
    witnesses,
    runsAllTests: options.failOnGaps,
    targets: targets.map((target) => resolveTarget(root, target)),
    mutantId: options.mutant,
    fresh: !options.cache,
    types: options.types ? 'expected' : undefined,
    node: process.execPath,
    out: options.out && path.resolve(options.out),
  };
}

function parseShard(text: string): GapRequest['shard'] {
  const [, index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.map(Number) ?? [];
  if (index >= 1 && index <= count && count <= MAX_SHARDS) return { index, count };
  throw new InvalidArgumentError(`Give it as in 2/4, counted from 1, with at most ${MAX_SHARDS} shards.`);
}
