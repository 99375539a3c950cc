import path from 'node:path';
import type { Command } from 'commander';
import { mergeShards } from '../../gaps';
import { reportRun, withOutputOptions, type OutputOptions } from './output';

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
