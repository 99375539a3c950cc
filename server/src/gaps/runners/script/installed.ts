import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { findUp, packageManagerOf } from '../../../files';
import { Refusal } from '../../../refusal';
import type { Invocation } from './invocation';
import { readManifest } from './manifest';

/** A runner's package, and how the test script in `folder` calls it. */
export interface InstalledRunner {
  /** The real folder of the package. */
  home: string;
  version: string;
  folder: string;
  invocations: Invocation[];
}

/** The runner's package, as the tests in `folder` find it. */
export async function findInstalled(
  folder: string,
  name: string,
): Promise<Pick<InstalledRunner, 'home' | 'version'>> {
  const installedIn = findUp(folder, path.join('node_modules', name, 'package.json'));
  if (!installedIn) {
    throw new Refusal(
      `The tests in ${folder} use ${name}, which is not in any node_modules folder.`,
      findUp(folder, '.pnp.cjs')
        ? 'Set "nodeLinker: node-modules" in .yarnrc.yml, and install again.'
        : `Run "${packageManagerOf(folder)} install".`,
    );
  }
  const home = await realpath(path.join(installedIn, 'node_modules', name));
  return { home, version: (await readManifest(home))?.version ?? '' };
}
