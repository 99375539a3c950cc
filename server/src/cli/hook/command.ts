import { Option, type Command } from 'commander';
import { runHook } from './hook';
import { AGENT_NAMES, changeSettings, installHook, uninstallHook, type InstallOptions } from './install';
import type { CommonOptions } from '../output/outcome';

export function addHookCommand(program: Command): void {
  const hook = program
    .command('hook')
    .description('check each edit of Claude Code or Codex, as its PostToolUse hook')
    .action((_: unknown, command: Command) => runHook(command.optsWithGlobals<CommonOptions>()));
  for (const [name, description, edit] of [
    ['install', "add the hook to the agent's settings", installHook],
    ['uninstall', "remove the hook from the agent's settings", uninstallHook],
  ] as const) {
    hook
      .command(name)
      .description(description)
      .addOption(
        new Option('--agent <name>', 'by default, every agent that has a settings folder').choices(
          AGENT_NAMES,
        ),
      )
      .option('--user', "in your own settings for every project, instead of this project's")
      .action((_: unknown, command: Command) =>
        changeSettings(command.optsWithGlobals<InstallOptions>(), edit),
      );
  }
}
