import type { Command } from 'commander';
import type { CommonOptions } from '../output/outcome';

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description('answer questions about types, one JSON object a line')
    .action(async (_: unknown, command: Command) => {
      await (await import('./actions')).serve(command.optsWithGlobals<CommonOptions>().root);
    });
}
