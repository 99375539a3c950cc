import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { readText } from '../../../source';
import { commandLine, escapePattern, fromRoot } from '../command-line';
import { findInstalled, type Installed } from '../installed';
import type { RunnerKind } from '../kind';
import type { Invocation } from '../test-script';
import { relevantArguments } from './arguments';
import { runPlain } from './plain';
import { openSession } from './session';

export interface Vitest extends Installed {
  folder: string;
  invocations: Invocation[];
}

export const vitest: RunnerKind = {
  name: 'vitest',
  programs: ['vitest'],
  narrow: (call) =>
    ['bench', 'typecheck', 'list', 'related'].includes(call.args[0] ?? '') ||
    call.args.includes('--typecheck.only')
      ? undefined
      : { ...call, args: relevantArguments(call.args) },
  isSetUpIn: (names, { dependencies, devDependencies }) =>
    names.some((name) => name.startsWith('vitest.')) || 'vitest' in { ...dependencies, ...devDependencies },
  // The one flag that can only turn a failing baseline into a passing one.
  assumed: ['--passWithNoTests'],

  async create(folder, invocations) {
    const installed: Vitest = { ...(await findInstalled(folder, 'vitest')), folder, invocations };
    const lines = (before: string[], after: string[]): string[] =>
      invocations.map((call) =>
        commandLine(
          { ...call, args: ['run', ...before, ...call.args, ...after] },
          'npx vitest',
          'node_modules/vitest/vitest.mjs',
        ),
      );
    return {
      name: 'vitest',
      version: installed.version,
      folder,
      commands: lines([], []),
      coversPackages: await listsProjects(folder),
      passedOver: invocations.flatMap(({ passedOver }) => passedOver),
      servesSurely: true,
      open: (context) => openSession(installed, context),
      runPlain: (context, job) => runPlain(installed, context, job),
      replayLine: (root, { file, titles }) =>
        fromRoot(root, folder, file, (target) =>
          lines([target], titles.length > 0 ? ['-t', namePattern(titles)] : []),
        ),
    };
  },
};

/** Read as text, as `doctor` runs none of the project's code. */
async function listsProjects(folder: string): Promise<boolean> {
  const configs = (await readdir(folder)).filter((name) =>
    /^vite(?:st)?\.(?:config|workspace|projects)\./.test(name),
  );
  const texts = await Promise.all(
    configs.map(async (name) => name + (await readText(path.join(folder, name)))),
  );
  return texts.some((text) => /^vitest\.(?:workspace|projects)|\b(?:projects|workspace)\s*[:,}]/.test(text));
}

/** Versions differ in what stands between a suite's name and its test's. */
function namePattern(titles: string[]): string {
  return `(?:^| )${titles.map(escapePattern).join(' (?:> )?')}$`;
}
