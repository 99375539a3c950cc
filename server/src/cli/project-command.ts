import type { Command } from 'commander';
import { inProject, type CommonOptions } from './output/outcome';

/** Adds a subcommand whose action runs in the project's root, and returns the exit code. */
export function addProjectCommand(
  parent: Command,
  usage: string,
  description: string,
  action: (root: string, options: CommonOptions, words: string[]) => Promise<number>,
): Command {
  const command = parent.command(usage).description(description);
  return command.action(() => {
    const options = command.optsWithGlobals<CommonOptions>();
    return inProject(options, (root) => action(root, options, command.args));
  });
}
