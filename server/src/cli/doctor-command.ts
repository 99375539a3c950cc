import type { Command } from 'commander';
import { diagnose, formatDiagnosis } from '../gaps';
import { findCompilers, formatCompilers } from '../workspace';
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
        const compilers = await findCompilers(root);
        const text = `${formatCompilers(compilers)}\n${formatDiagnosis(diagnosis)}`;
        if (options.json) printJson({ ...diagnosis, compilers });
        else process.stdout.write(`${printable(text)}\n`);
        return diagnosis.problems.length > 0 ? EXIT.refused : EXIT.done;
      });
    });
}
