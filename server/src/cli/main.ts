import { Command } from 'commander';
import { version } from '../../../package.json';
import { codeOf } from '../refusal';
import { examine, formatExamination } from '../workspace';
import { addCheckCommands } from './checks/commands';
import { addAcceptCommand } from './gaps/accept';
import { addCloseCommand } from './gaps/close';
import { addGapsCommand, addMergeCommand } from './gaps/command';
import { addHealthCommand } from './health/command';
import { addHookCommand } from './hook/command';
import { EXIT, printResult, rootOf, type CommonOptions } from './output/outcome';
import { addProjectCommand } from './project-command';
import { addQueryCommands, withQueryLast } from './query/commands';
import { printLines } from './output/terminal';
import { addTypeCommands } from './types/commands';

const program = new Command('ts-oracle')
  .description('Shows where a TypeScript project is unguarded.')
  .version(version)
  .option(
    '--root <dir>',
    'the project (default: the nearest folder upwards with a ts-oracle.json, else a package.json, else a git repository)',
  )
  .option('--json', 'print one JSON document')
  // A review does not count its own failures as a signal.
  .hook(
    'preSubcommand',
    (self, sub) => void self.setOptionValue('logAs', sub.name() === 'health' ? undefined : sub.name()),
  )
  .configureHelp({ showGlobalOptions: true })
  // An error repeats the argument, which may be a file name from a glob.
  .configureOutput({
    outputError: (text) => printLines(process.stderr, text.trimEnd().split(/\n(?=\(Did you mean .*$)/)),
  })
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? EXIT.done : EXIT.refused));

addGapsCommand(program);
addCloseCommand(program);
addAcceptCommand(program);
addMergeCommand(program);
addCheckCommands(program);
addTypeCommands(program);
addHealthCommand(program);
addQueryCommands(program);
addProjectCommand(program, 'doctor', 'show what was detected, and what is wrong', async (root, options) => {
  const examination = await examine(root, process.execPath);
  printResult(options, examination, formatExamination(examination).split('\n'));
  return examination.problems.length > 0 ? EXIT.refused : EXIT.done;
});
addHookCommand(program);
program
  .command('lsp')
  .description('start the language server')
  .requiredOption('--stdio', 'talk over standard input and output')
  .option('--clientProcessId <pid>', 'end when this process does')
  .action(async () => (await import('../lsp')).startLanguageServer());
program
  .command('mcp')
  .description('serve a coding agent by the Model Context Protocol, over standard input and output')
  .option('--native', "let the agent ask other languages' own checkers, which can run the project's code")
  .action(async ({ native = false }: { native?: boolean }) =>
    (await import('../mcp')).startMcpServer(() => rootOf(program.opts<CommonOptions>()), native),
  );
program
  .command('asp')
  .description('assess changes for a host of the Agent Server Protocol, over standard input and output')
  .action(async () => (await import('../asp')).startProvider());

// A reader such as `head` may stop early.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') throw error;
});

void program.parseAsync(withQueryLast(process.argv));
