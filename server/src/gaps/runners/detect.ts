import path from 'node:path';
import { findUp, packageManagerOf, Refusal, relativeTo } from '../../source';
import { readManifest } from './manifest';
import type { TestRunner } from './runner';
import { detectVitest } from './vitest/detect';

const DETECTORS = [detectVitest];

export async function detectRunner(folder: string): Promise<TestRunner | undefined> {
  const manifest = await readManifest(folder);
  if (!manifest) return undefined;
  for (const detect of DETECTORS) {
    const runner = await detect(folder, manifest, packageManagerOf(folder));
    if (runner) return runner;
  }
  return undefined;
}

/** Groups files by the runner that tests them: their nearest package's, unless the root's covers the packages. */
export async function assignRunners(
  root: string,
  files: string[],
): Promise<{ runners: Map<TestRunner, string[]>; without: string[] }> {
  const known = new Map<string, TestRunner | undefined>();
  const runnerOf = async (folder: string): Promise<TestRunner | undefined> => {
    if (!known.has(folder)) {
      const own = await detectRunner(folder);
      known.set(folder, own ?? (folder === root ? undefined : await runnerOf(path.dirname(folder))));
    }
    return known.get(folder);
  };
  const runners = new Map<TestRunner, string[]>();
  const without: string[] = [];
  const ofRoot = await runnerOf(root);
  for (const file of files) {
    const runner = ofRoot?.coversPackages ? ofRoot : await runnerOf(path.dirname(path.join(root, file)));
    if (!runner) without.push(file);
    else if (runners.has(runner)) runners.get(runner)?.push(file);
    else runners.set(runner, [file]);
  }
  return { runners, without };
}

export async function noRunner(root: string, file = '.'): Promise<Refusal> {
  const folder = findUp(path.dirname(path.join(root, file, 'package.json')), 'package.json') ?? root;
  const script = (await readManifest(folder))?.scripts.test;
  const manifest = relativeTo(root, path.join(folder, 'package.json'));
  return new Refusal(
    `No supported test runner was found: ${script ? `the test script in ${manifest} is "${script}"` : `${manifest} has no test script`}.`,
    'TS Oracle runs vitest. Install it, and call it from the test script.',
  );
}
