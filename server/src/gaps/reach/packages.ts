// What an installed package can do to the project's files, as far as its text and that of its dependencies shows.
import { createRequire } from 'node:module';
import path from 'node:path';
import { findUp, isCodeFile } from '../../files';
import { getOrAdd } from '../../get-or-add';
import { readTextIfPresent } from '../../text';
import { attempt } from '../probe/core/attempt';
import { isInPackage } from '../probe/node/inputs/input-names';
import { anyRunner } from '../runners/patterns';
import { mayReachAnything, scanPackageFile, type Scan, type Trait } from './scan';

const TEST_TOOL = new RegExp(`^(?:${anyRunner('apiImports')}|jsdom|happy-dom)$`);

/** A runner's API loads only what a test names, and a DOM starts only its own scripts. */
export function isTestTool(specifier: string): boolean {
  return TEST_TOOL.test(specifier);
}

/** The file of an installed package that Node would `require`. */
export function packageFile(importer: string, specifier: string): string | undefined {
  const file = attempt(() => createRequire(importer).resolve(specifier));
  return file !== undefined && isInPackage(file) ? file : undefined;
}

export class Packages {
  private readonly scans = new Map<string, Promise<{ files: string[]; traits: Trait[] }>>();
  private readonly traits = new Map<string, Promise<Trait[]>>();

  traitsOf(entry: string): Promise<Trait[]> {
    return getOrAdd(this.traits, entry, async () => {
      const traits = new Set<Trait>();
      const files = new Set([entry]);
      for (const file of files) {
        const scan = await getOrAdd(this.scans, file, () => scanFile(file));
        for (const trait of scan.traits) traits.add(trait);
        if (mayReachAnything((trait) => traits.has(trait))) break;
        for (const next of scan.files) files.add(next);
      }
      return [...traits];
    });
  }
}

async function scanFile(file: string): Promise<{ files: string[]; traits: Trait[] }> {
  if (!isCodeFile(file)) return { files: [], traits: file.endsWith('.node') ? ['opens paths'] : [] };
  const { specifiers, traits }: Scan = scanPackageFile((await readTextIfPresent(file)) ?? '');
  const files: string[] = [];
  for (const specifier of specifiers.filter((one) => !isTestTool(one))) {
    const found = packageFile(file, specifier);
    if (found) files.push(found);
    else if (isInstalled(file, specifier)) traits.push('reaches anything');
  }
  return { files, traits };
}

/** An import of what is not installed is optional, or only text that looks like one. */
function isInstalled(importer: string, specifier: string): boolean {
  const name = /^(?:@[\w.-]+\/)?\w[\w.-]*/.exec(specifier)?.[0];
  return name !== undefined && findUp(path.dirname(importer), path.join('node_modules', name)) !== undefined;
}
