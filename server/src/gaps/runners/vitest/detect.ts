import { readdir, realpath } from 'node:fs/promises';
import path from 'node:path';
import { findUp, readText, Refusal, relativeTo } from '../../../source';
import { readManifest, type Manifest } from '../manifest';
import type { TestRunner } from '../runner';
import { invocationsOf, shellWord, type Invocation } from '../test-script';
import { relevantArguments } from './arguments';
import { runPlain } from './plain';
import { openSession } from './session';

export interface Vitest {
  folder: string;
  /** The real folder of the installed package. */
  home: string;
  version: string;
  invocations: Invocation[];
}

const OTHER_RUNNERS = /\b(?:jest|mocha|ava|tap|uvu|jasmine|karma|(?:node|tsx) .*--test|(?:bun|deno) test)\b/;
const RUNS_OTHER_PACKAGES = /\b(?:turbo|nx|lerna|workspaces?|recursive)\b|\s(?:-r|-ws|--filter)\b/;

export async function detectVitest(
  folder: string,
  manifest: Manifest,
  packageManager: string,
): Promise<TestRunner | undefined> {
  const invocations = await findInvocations(folder, manifest);
  if (invocations.length === 0) return undefined;
  const installedIn = findUp(folder, path.join('node_modules', 'vitest', 'package.json'));
  if (!installedIn) {
    throw new Refusal(
      `The tests in ${folder} use vitest, which is not in any node_modules folder.`,
      findUp(folder, '.pnp.cjs')
        ? 'Set "nodeLinker: node-modules" in .yarnrc.yml, and install again.'
        : `Run "${packageManager} install".`,
    );
  }
  const home = await realpath(path.join(installedIn, 'node_modules', 'vitest'));
  const vitest: Vitest = { folder, home, version: (await readManifest(home))?.version ?? '', invocations };
  const commands = invocations.map(commandLine);
  return {
    name: 'vitest',
    version: vitest.version,
    folder,
    commands,
    coversPackages: await listsProjects(folder),
    passedOver: invocations.flatMap((invocation) => invocation.passedOver),
    open: (context) => openSession(vitest, context),
    runPlain: (context, job) => runPlain(vitest, context, job),
    replayLine(root, { file, titles }) {
      const name = titles.length > 0 ? ['-t', namePattern(titles)] : [];
      const target = relativeTo(folder, path.join(root, file)).replace(/^-/, './-');
      const prefix = folder === root ? '' : `cd ${shellWord(relativeTo(root, folder))} && `;
      const lines = invocations.map((invocation) =>
        commandLine({ ...invocation, args: [target, ...invocation.args, ...name] }),
      );
      return prefix + lines.join('; ');
    },
  };
}

async function findInvocations(
  folder: string,
  { scripts, dependencies, devDependencies }: Manifest,
): Promise<Invocation[]> {
  const callsIn = (script: string): Invocation[] =>
    invocationsOf('vitest', scripts, script)
      .filter(({ args }) => !['bench', 'typecheck', 'list', 'related'].includes(args[0] ?? ''))
      .filter(({ args }) => !args.includes('--typecheck.only'))
      .map((invocation) => ({ ...invocation, args: relevantArguments(invocation.args) }));
  const named = ['test', 'test:unit'].map(callsIn).find((calls) => calls.length > 0);
  if (named) return named.filter(({ passedOver }) => !RUNS_OTHER_PACKAGES.test(passedOver.join(' ')));

  const script = scripts.test ?? '';
  if (OTHER_RUNNERS.test(script) || RUNS_OTHER_PACKAGES.test(script)) return [];
  const configured = (await readdir(folder)).some((name) => name.startsWith('vitest.'));
  if (!configured && !dependencies.vitest && !devDependencies.vitest) return [];
  // A wrapper hides its flags. This is the one that can only turn a failing baseline into a passing one.
  return [{ args: script ? ['--passWithNoTests'] : [], variables: {}, nodeArgs: [], passedOver: [] }];
}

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

function commandLine({ args, variables, nodeArgs }: Invocation): string {
  const assignments = Object.entries(variables).map(([name, value]) => `${name}=${shellWord(value)}`);
  const program =
    nodeArgs.length > 0
      ? ['node', ...nodeArgs.map(shellWord), 'node_modules/vitest/vitest.mjs']
      : ['npx', 'vitest'];
  return [...assignments, ...program, 'run', ...args.map(shellWord)].join(' ');
}

/** Versions differ in what stands between a suite's name and its test's. */
function namePattern(titles: string[]): string {
  const escape = (title: string): string =>
    title
      .replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')
      .replace(/\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`);
  return `(?:^| )${titles.map(escape).join(' (?:> )?')}$`;
}
