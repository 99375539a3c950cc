import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { findUp, relativeTo } from '../../files';
import { Refusal } from '../../refusal';
import type { GapRequest } from '../model';
import { angular } from './angular/runner';
import { combineRunners } from './combine';
import { commandRunner } from './command/runner';
import { jest } from './jest/runner';
import { mocha } from './mocha/runner';
import { nodeTest } from './node-test/runner';
import type { RunnerDefinition, TestRunner } from './runner';
import { shellWord } from './script/command-line';
import type { Invocation } from './script/invocation';
import { NO_MANIFEST, readManifest, type Manifest } from './script/manifest';
import { invocationsOf, needsShell } from './script/test-script';
import { vitest } from './vitest/runner';

const RUNNERS = [angular, vitest, jest, mocha, nodeTest];

export const RUNNER_NAMES = RUNNERS.map(({ name }) => name);

const OTHER_RUNNERS = /\b(?:ava|tap|uvu|jasmine|karma|(?:bun|deno|react-scripts) test)\b/;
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
  const called = ['test', 'test:unit']
    .map((script) =>
      definitions
        .map((definition) => ({ definition, calls: callsOf(definition, folder, manifest, script) }))
        .filter(({ calls }) => calls.length > 0),
    )
    .find((found) => found.length > 0);
  if (called?.some(({ calls }) => calls.some(needsShell))) {
    throw new Refusal(
      `The test script in ${path.join(folder, 'package.json')} passes its runner a value that needs a shell, such as $(…).`,
      'Replace that value with plain text or a glob, or run the script unchanged, which is slower, with "gaps --command \'npm test\'".',
    );
  }
  if (called) {
    const runners = called.flatMap(({ definition, calls }) => {
      const own = calls.filter(({ skippedCommands }) => !RUNS_OTHER_PACKAGES.test(skippedCommands.join(' ')));
      return own.length > 0 ? runnerFor(definition, folder, own) : [];
    });
    return combineRunners(await Promise.all(runners));
  }

  const script = manifest.scripts.test ?? '';
  if (RUNS_OTHER_PACKAGES.test(script) && !isNxProject) return undefined;
  if (wanted === undefined && OTHER_RUNNERS.test(script)) return undefined;
  const names = await readdir(folder);
  const definition = definitions.find((other) => wanted !== undefined || other.isSetUpIn(names, manifest));
  if (!definition) return undefined;
  const assumed = {
    args: script ? definition.assumed : [],
    variables: {},
    nodeArgs: [],
    skippedCommands: [],
  };
  return runnerFor(definition, folder, [assumed]);
}

async function runnerFor(
  definition: RunnerDefinition,
  folder: string,
  calls: Invocation[],
): Promise<TestRunner> {
  const setUp = await definition.create(folder, calls);
  return {
    ...setUp,
    name: definition.name,
    folder,
    commands: setUp.commandLines(),
    skippedCommands: calls.flatMap((call) => call.skippedCommands),
    replayLine(root, { file, titles }) {
      const inPackage = relativeTo(folder, path.join(root, file)).replace(/^-/, './-');
      const prefix = folder === root ? '' : `cd ${shellWord(relativeTo(root, folder))} && `;
      return prefix + setUp.commandLines({ file: inPackage, titles }).join('; ');
    },
  };
}

function callsOf(
  definition: RunnerDefinition,
  folder: string,
  { scripts }: Manifest,
  script: string,
): Invocation[] {
  return definition.programs
    .flatMap((program) => invocationsOf(program, { folder, scripts }, script))
    .flatMap((call) => definition.relevantCall(call) ?? []);
}

export async function noRunner(root: string, file = '.'): Promise<Refusal> {
  const folder = findUp(path.dirname(path.join(root, file, 'package.json')), 'package.json') ?? root;
  const script = (await readManifest(folder))?.scripts.test;
  const manifest = relativeTo(root, path.join(folder, 'package.json'));
  return new Refusal(
    `No supported test runner was found: ${script ? `the test script in ${manifest} is "${script}"` : `${manifest} has no test script`}.`,
    `Call one of ${RUNNER_NAMES.join(', ')} from the test script, or pass any other command with "gaps --command".`,
  );
}
