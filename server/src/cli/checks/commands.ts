import { Argument, Option, type Command } from 'commander';
import { WORKFLOWS, type Workflow } from '../../checks';
import { check, FORMATS, listRules, runWorkflow, type CheckFlags } from './actions';

export function addCheckCommands(program: Command): void {
  const withCommon = (command: Command): Command =>
    command
      .option('--all', 'list the inherited findings too, in every file')
      .option('--types', "also ask the project's compiler")
      .option('--native', "also ask cargo, go vet, and Pyright or mypy, which can run the project's code")
      .addOption(new Option('--format <format>', 'what to print (default: text)').choices(FORMATS));

  withCommon(
    program
      .command('check')
      .description('show what a change made worse; by default, the worktree against HEAD')
      .argument('[paths...]', 'report only on these files and folders')
      .addOption(new Option('--staged', 'check the index, and nothing that is not staged').conflicts('tree'))
      .option('--tree <rev>', 'check this commit, by default against its first parent')
      .option('--base <rev>', 'compare with this commit')
      .addOption(
        new Option(
          '--hypothetical <file>',
          'check edits without making them: JSON from path to text or null; "-" is standard input',
        ).conflicts(['staged', 'tree', 'base']),
      ),
  ).action((paths: string[], _: unknown, command: Command) =>
    check(paths, command.optsWithGlobals<CheckFlags>()),
  );

  withCommon(
    program
      .command('run')
      .description(
        'check the worktree (post-edit), the index (pre-commit), or a commit against its merge base (ci)',
      )
      .addArgument(new Argument('<workflow>').choices(WORKFLOWS))
      .option('--tree <rev>', 'for ci: the commit (default: HEAD)')
      .option('--base <rev>', 'for ci: the target branch (default: the main one)'),
  ).action((workflow: Workflow, _: unknown, command: Command) =>
    runWorkflow(workflow, command.optsWithGlobals<CheckFlags>()),
  );

  program
    .command('rules')
    .description('list the rules of check')
    .option('--schema', 'print the JSON Schema of ts-oracle.json')
    .action((_: unknown, command: Command) =>
      listRules(command.optsWithGlobals<{ schema?: boolean; json?: boolean }>()),
    );
}
