import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { CONFIG_FILE } from '../../config';
import { findUp, relativeTo } from '../../files';
import { Refusal } from '../../refusal';
import type { GapRequest } from '../model';
import { angular } from './angular/runner';
import { ava } from './ava/runner';
import { bun } from './bun/runner';
import { commandRunner } from './command/runner';
import { jasmine } from './jasmine/runner';
import { jest } from './jest/runner';
import { mocha } from './mocha/runner';
import { nodeTest } from './node-test/runner';
import { reactScripts } from './react-scripts/runner';
import type { TestRunner } from './runner';
import { NO_MANIFEST, readManifest } from './script/manifest';
import { packageVariables } from './script/package-variables';
import { commandsOfScript } from './script/script-commands';
import { readTestScript, type TestScript } from './script/test-script';
import { runnerOfScript } from './steps/script-runner';
import { vitest } from './vitest/runner';

const RUNNERS = [angular, vitest, jest, mocha, nodeTest, jasmine, ava, bun, reactScripts];

export const RUNNER_NAMES = RUNNERS.map(({ name }) => name);

const OTHER_RUNNERS = /\b(?:tap|uvu|karma|deno test)\b/;
const RUNS_OTHER_PACKAGES = /\b(?:turbo|nx|lerna|workspaces?|recursive)\b|\s(?:-r|-ws|--filter)\b/;

type RunnerChoice = Pick<GapRequest, 'runner' | 'command'>;

/** Groups files by the runner that tests them: that of their nearest package, unless the root's runs all packages. */
export async function assignRunners(
  root: string,
  files: string[],
  { runner: wanted, command }: RunnerChoice,
): Promise<{ runners: Map<TestRunner, string[]>; without: string[] }> {
  if (command !== undefined)
    return { runners: new Map([[commandRunner(root, command), files]]), without: [] };
  const known = new Map<string, TestRunner | undefined>();
  const runnerOf = async (folder: string): Promise<TestRunner | undefined> => {
    if (!known.has(folder)) {
      const own = await detectRunner(folder, wanted);
      known.set(folder, own ?? (folder === root ? undefined : await runnerOf(path.dirname(folder))));
    }
    return known.get(folder);
  };
  const runners = new Map<TestRunner, string[]>();
  const without: string[] = [];
  const ofRoot = await runnerOf(root);
  for (const file of files) {
    const runner = ofRoot?.capabilities.runsSubpackages
      ? ofRoot
      : await runnerOf(path.dirname(path.join(root, file)));
    if (!runner) without.push(file);
    else if (runners.has(runner)) runners.get(runner)?.push(file);
    else runners.set(runner, [file]);
  }
  return { runners, without };
}

async function detectRunner(folder: string, wanted: string | undefined): Promise<TestRunner | undefined> {
  // An Nx project needs no package.json, and "nx test" in it runs its own tests.
  const isNxProject = existsSync(path.join(folder, 'project.json'));
  const manifest = (await readManifest(folder)) ?? (isNxProject ? NO_MANIFEST : undefined);
  if (!manifest) return undefined;
  const definitions = RUNNERS.filter(({ name }) => name === (wanted ?? name));
  const names = await readdir(folder);
  const source = { folder, definitions: RUNNERS, wanted: definitions };
  for (const name of ['test', 'test:unit']) {
    const read = async (): Promise<TestScript> =>
      readTestScript(await commandsOfScript(folder, name), RUNNERS);
    const script = await read();
    if (script.calls.some(({ definition }) => definitions.includes(definition)))
      return runnerOfScript({ ...source, name, read }, script);
  }

  const text = manifest.scripts.test ?? '';
  if (RUNS_OTHER_PACKAGES.test(text) && !isNxProject) return undefined;
  if (wanted === undefined && OTHER_RUNNERS.test(text)) return undefined;
  const definition = definitions.find((other) => wanted !== undefined || other.isSetUpIn(names, manifest));
  if (!definition) return undefined;
  const variables = packageVariables(folder, manifest, 'test');
  const call = {
    args: text ? definition.assumed : [],
    variables,
    inherited: Object.keys(variables),
    nodeArgs: [],
  };
  const read = async (): Promise<TestScript> => {
    const script = readTestScript(await commandsOfScript(folder, 'test'), RUNNERS);
    return { ...script, calls: [{ definition, call, folder, isWrapped: !wanted && script.mayHideCall }] };
  };
  return runnerOfScript({ ...source, name: 'test', read }, await read());
}

export async function noRunner(root: string, file = '.'): Promise<Refusal> {
  const folder = findUp(path.dirname(path.join(root, file, 'package.json')), 'package.json') ?? root;
  const script = (await readManifest(folder))?.scripts.test;
  const manifest = relativeTo(root, path.join(folder, 'package.json'));
  return new Refusal(
    `No supported test runner was found: ${script ? `the test script in ${manifest} is "${script}"` : `${manifest} has no test script`}.`,
    `Call one of ${RUNNER_NAMES.join(', ')} from the test script, or give any other command with --command, or as "gaps.command" in ${CONFIG_FILE}.`,
  );
}
