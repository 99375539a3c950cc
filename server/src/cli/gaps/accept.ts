import type { Command } from 'commander';
import { CONFIG_FILE } from '../../config';
import { functionName } from '../../gaps';
import { plural } from '../../text';
import { inProject, printResult, type CommonOptions } from '../output/outcome';
import { withWorkspace } from '../with-workspace';

export function addAcceptCommand(program: Command): void {
  program
    .command('accept')
    .description(`list gaps that need no test in ${CONFIG_FILE}`)
    .argument('<ids...>', 'the id that "gaps" shows for each gap')
    .requiredOption('--reason <text>', 'why they need no test')
    .action((ids: string[], _: unknown, command: Command) => {
      const options = command.optsWithGlobals<CommonOptions & { reason: string }>();
      return inProject(options, async (root) => {
        const accepted = await withWorkspace(root, ({ store }) => store.accept(ids, options.reason));
        return printResult(options, { accepted }, [
          `Accepted ${plural(accepted.length, 'gap')} in ${CONFIG_FILE}:`,
          ...accepted.map(
            ({ file, function: symbol = '', change, mutants }) =>
              `  ${functionName({ file, symbol })}: ${change} (${plural(mutants.length, 'mutant')})`,
          ),
        ]);
      });
    });
}
