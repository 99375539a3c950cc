import type { Command } from 'commander';
import { diagnose, formatDiagnosis } from '../gaps';
import { EXIT, inProject, type CommonOptions } from './outcome';
import { printable, printJson } from './terminal';

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('show what was detected, and what is wrong')
    .action((_: unknown, command: Command) => {
      const options = command.optsWithGlobals<CommonOptions>();
      return inProject(options, async (root) => {
        const diagnosis = await diagnose(root, process.execPath);
        if (options.json) printJson(diagnosis);
        else process.stdout.write(`${printable(formatDiagnosis(diagnosis))}\n`);
        return diagnosis.problems.length > 0 ? EXIT.refused : EXIT.done;
      });
    });
}
