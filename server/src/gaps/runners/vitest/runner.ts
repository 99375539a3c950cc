import type { RunnerDefinition } from '../runner';
import { commandLine, escapePattern } from '../script/command-line';
import { configFilesOf, configText, filesNamed } from '../script/config-files';
import { findInstalled } from '../script/installed';
import type { Invocation } from '../script/invocation';
import { fixedArguments, relevantArguments } from './arguments';
import { runFresh } from './fresh-run';
import { openSession } from './session';

export const vitest: RunnerDefinition = {
  name: 'vitest',
  programs: ['vitest'],
  relevantCall(call) {
    const args = relevantArguments(call.args);
    return args && { ...call, args };
  },
  isSetUpIn: (names, { dependencies, devDependencies }) =>
    names.some((name) => name.startsWith('vitest.')) || 'vitest' in { ...dependencies, ...devDependencies },
  // Safe to assume, as it can only turn a failing baseline into a passing one.
  assumed: ['--passWithNoTests'],

  async create(folder, invocations) {
    const installed = { ...(await findInstalled(folder, 'vitest')), folder, invocations };
    const drivers = {
      script: 'vitest-driver.js',
      folder,
      vitest: installed,
      home: installed.home,
      invocations: invocations.map((call) => ({
        ...call,
        args: [...call.args, ...fixedArguments(installed.version)],
      })),
    };
    return {
      version: installed.version,
      capabilities: {
        runsSubpackages: await listsProjects(folder, invocations),
        runsServedText: true,
        followsTsconfig: true,
        hasExpect: true,
        timeouts: 'argument',
        inSourceTestMarker: 'import.meta.vitest',
      },
      open: (context) => openSession(drivers, context),
      runFresh: (context, job) => runFresh(installed, context, job),
      commandLines(only) {
        const name = only?.titles.length ? ['-t', namePattern(only.titles)] : [];
        return invocations.map((call) =>
          commandLine(
            { ...call, args: ['run', ...(only ? [only.file] : []), ...call.args, ...name] },
            'npx vitest',
            'node_modules/vitest/vitest.mjs',
          ),
        );
      },
    };
  },
};

async function listsProjects(folder: string, invocations: Invocation[]): Promise<boolean> {
  if ((await filesNamed(folder, /^vitest\.(?:workspace|projects)\./)).length > 0) return true;
  const files = await configFilesOf(folder, invocations, {
    flag: /^(?:-c|--config)$/,
    usual: /^vite(?:st)?\.config\./,
  });
  // Not the option of the same name that vite-tsconfig-paths has.
  const option = /\b(?:projects|workspace)\s*[:,}](?!\s*\[\s*['"][^'"]*[tj]sconfig)/;
  return (await Promise.all(files.map(configText))).some((text) => option.test(text));
}

/** Versions differ in what stands between a suite's name and its test's. */
export function namePattern(titles: string[]): string {
  return `(?:^| )${titles.map(escapePattern).join(' (?:> )?')}$`;
}
