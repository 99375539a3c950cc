import type { Command } from 'commander';
import { examine, formatExamination } from '../workspace';
import { EXIT, inProject, type CommonOptions } from './output/outcome';
import { printJson, printLines } from './output/terminal';

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('show what was detected, and what is wrong')
    .action((_: unknown, command: Command) => {
      const options = command.optsWithGlobals<CommonOptions>();
      return inProject(options, async (root) => {
        const examination = await examine(root, process.execPath);
        if (options.json) printJson(examination);
        else printLines(process.stdout, formatExamination(examination).split('\n'));
        return examination.problems.length > 0 ? EXIT.refused : EXIT.done;
      });
    });
}
