import type { Command } from 'commander';
import { examine, formatExamination } from '../workspace';
import { EXIT, inProject, printResult, type CommonOptions } from './output/outcome';

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('show what was detected, and what is wrong')
    .action((_: unknown, command: Command) => {
      const options = command.optsWithGlobals<CommonOptions>();
      return inProject(options, async (root) => {
        const examination = await examine(root, process.execPath);
        printResult(options, examination, formatExamination(examination).split('\n'));
        return examination.problems.length > 0 ? EXIT.refused : EXIT.done;
      });
    });
}
