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

interface PackageFile extends Scan {
  files: string[];
}

export class Packages {
  private readonly scans = new Map<string, Promise<PackageFile>>();

  /** Of a file and all that it imports. The specifiers are the names among those imports, as an alias may take one over. */
  async scan(entry: string): Promise<Scan> {
    const [traits, names] = [new Set<Trait>(), new Set<string>()];
    const files = new Set([entry]);
    for (const file of files) {
      const scan = await getOrAdd(this.scans, file, () => scanFile(file));
      for (const trait of scan.traits) traits.add(trait);
      if (mayReachAnything((trait) => traits.has(trait))) return { specifiers: [], traits: [...traits] };
      for (const name of scan.specifiers) names.add(name);
      for (const next of scan.files) files.add(next);
    }
    return { specifiers: [...names], traits: [...traits] };
  }
}

async function scanFile(file: string): Promise<PackageFile> {
  if (!isCodeFile(file))
    return { files: [], specifiers: [], traits: file.endsWith('.node') ? ['opens paths'] : [] };
  const { specifiers: all, traits } = scanPackageFile((await readTextIfPresent(file)) ?? '');
  const specifiers = all.filter((one) => !isTestTool(one));
  const files: string[] = [];
  for (const specifier of specifiers) {
    const found = packageFile(file, specifier);
    if (found) files.push(found);
    else if (isInstalled(file, specifier)) traits.push('reaches anything');
  }
  return { files, traits, specifiers: specifiers.filter((one) => /^[\w@~]/.test(one)) };
}

/** An import of what is not installed is optional, or only text that looks like one. */
function isInstalled(importer: string, specifier: string): boolean {
  const name = /^(?:@[\w.-]+\/)?\w[\w.-]*/.exec(specifier)?.[0];
  return name !== undefined && findUp(path.dirname(importer), path.join('node_modules', name)) !== undefined;
}
