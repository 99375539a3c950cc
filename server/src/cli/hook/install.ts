// Where each agent keeps its hooks, and the command that it is to call.
import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { shellWord } from '../../gaps';
import { findUp, withSlashes } from '../../files';
import { editJsonFile } from '../../storage';
import { withHook, withoutHook } from './settings';
import { EXIT, fail, rootOf, type CommonOptions } from '../output/outcome';
import { printJson, printLines } from '../output/terminal';

export const AGENT_NAMES = ['claude', 'codex'] as const;
type AgentName = (typeof AGENT_NAMES)[number];

export interface InstallOptions extends CommonOptions {
  agent?: AgentName;
  user?: boolean;
}

/** Only tools that edit are matched: after a shell command, the findings would crowd out its output. */
const AGENTS = {
  claude: {
    folder: '.claude',
    homeVariable: 'CLAUDE_CONFIG_DIR',
    file: 'settings.json',
    matcher: 'Edit|MultiEdit|Write',
    next: 'Claude Code uses it from its next session on.',
  },
  codex: {
    folder: '.codex',
    homeVariable: 'CODEX_HOME',
    file: 'hooks.json',
    matcher: 'apply_patch',
    next: 'Codex runs it once you have trusted it under /hooks.',
  },
};

type SettingsEdit = (
  file: string,
  agent: AgentName,
  root?: string,
) => Promise<{ changed: boolean; lines: string[] }>;

export async function installHook(file: string, agent: AgentName, root?: string): ReturnType<SettingsEdit> {
  const { matcher, next } = AGENTS[agent];
  const { command, isPortable } = commandFor(root);
  const changed = await editJsonFile(file, (text) => withHook(file, text, { matcher, command }));
  if (!changed) return { changed, lines: [`${file} has the hook already.`] };
  const caveat =
    'The hook names a path on this machine. To share it, add ts-oracle to devDependencies and install it again.';
  return { changed, lines: [`Added the hook to ${file}. ${next}`, ...(isPortable ? [] : [caveat])] };
}

export async function uninstallHook(file: string): ReturnType<SettingsEdit> {
  const changed = await editJsonFile(file, (text) => withoutHook(file, text));
  return { changed, lines: [changed ? `Removed the hook from ${file}.` : `${file} does not have the hook.`] };
}

export async function changeSettings(options: InstallOptions, change: SettingsEdit): Promise<void> {
  try {
    const root = options.user ? undefined : rootOf(options);
    const present = AGENT_NAMES.filter((agent) => existsSync(folderOf(agent, root)));
    const agents = options.agent ? [options.agent] : present.length > 0 ? present : (['claude'] as const);
    const settings = [];
    for (const agent of agents) {
      const file = path.join(folderOf(agent, root), AGENTS[agent].file);
      const { changed, lines } = await change(file, agent, root);
      settings.push({ agent, file, changed });
      if (!options.json) printLines(process.stdout, lines);
    }
    if (options.json) printJson({ settings });
    process.exitCode = EXIT.done;
  } catch (error) {
    await fail(options, error);
  }
}

/** Without a root, the user's own settings folder. */
function folderOf(agent: AgentName, root: string | undefined): string {
  const { folder, homeVariable } = AGENTS[agent];
  if (root !== undefined) return path.join(root, folder);
  return path.resolve(process.env[homeVariable] || path.join(homedir(), folder));
}

function commandFor(root: string | undefined): { command: string; isPortable: boolean } {
  if (root !== undefined && findUp(root, 'node_modules/ts-oracle'))
    return { command: 'npx --no ts-oracle hook', isPortable: true };
  const program = withSlashes(realpathSync(path.join(__dirname, 'cli.js')));
  return { command: `node ${shellWord(program)} hook`, isPortable: root === undefined };
}
