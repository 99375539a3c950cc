import { posix } from 'node:path';
import { getOrAdd } from '../../../get-or-add';
import type { Snapshot } from '../../../git';
import { groupBy } from '../../../group-by';
import type { StoredImport } from '../../file/analysis';
import { foldersFrom, joinPath, stringsIn, type Manifests } from '../../graph/manifests';
import type { Resolver } from '../language';
import { byPlatformAndTags, byTestedPackage, conditionOf } from './builds';
import { STANDARD_LIBRARY } from './standard-library';

/** From a module's path to its folder. A module that is downloaded has none. */
type Modules = [path: string, folder?: string][];

const ANY = '';

export class GoResolver implements Resolver {
  readonly buildChoices = [byTestedPackage, byPlatformAndTags];
  /** The files of each package, without its tests, by folder. */
  private readonly packages: Map<string, string[]>;
  private readonly visible = new Map<string, Modules | undefined>();

  constructor(
    files: Snapshot['files'],
    private readonly manifests: Manifests,
  ) {
    this.packages = groupBy(files.keys(), (file) =>
      /(?<!_test)\.go$/.test(file) ? [posix.dirname(file)] : [],
    );
  }

  targetsOf(importer: string, specifier: string): string[] | undefined {
    const modules = this.modulesFor(posix.dirname(importer));
    // Without a go.mod, only the standard library can be told from the project's own packages.
    if (!modules) return /^[^/]*\./.test(specifier) ? undefined : [];
    const [path, folder] =
      modules.find(([name]) => name === ANY || `${specifier}/`.startsWith(`${name}/`)) ?? [];
    if (path === undefined) return this.mayBeStandard(specifier, modules) ? [] : undefined;
    if (folder === undefined || folder.startsWith('..')) return [];
    return this.packages.get(posix.join(folder, specifier.slice(path.length), '.'));
  }

  unitOf(file: string): string {
    return posix.dirname(file);
  }

  conditionOf(importer: string, { condition }: StoredImport): string {
    return conditionOf(importer, condition);
  }

  /** A later Go may add to its library, so an unknown name counts too, unless the rest is a package of the project. */
  private mayBeStandard(specifier: string, modules: Modules): boolean {
    const [first = '', ...rest] = specifier.split('/');
    const isOwn = ([, folder]: Modules[number]): boolean =>
      folder !== undefined && rest.length > 0 && this.packages.has(posix.join(folder, ...rest));
    return STANDARD_LIBRARY.has(first) || (!first.includes('.') && !modules.some(isOwn));
  }

  /** The longest path comes first, and of equal ones the one that the go command would use. */
  private modulesFor(folder: string): Modules | undefined {
    return getOrAdd(this.visible, folder, () => {
      const [own, work] = ['go.mod', 'go.work'].map((name) =>
        foldersFrom(folder)
          .map((one) => posix.join(one, name))
          .find((file) => this.manifests.has(file)),
      );
      if (own === undefined) return undefined;
      const used =
        work === undefined
          ? []
          : this.entries(work, 'use').map(([one = '']) => joinPath(posix.dirname(work), one));
      const isInWork = work !== undefined && used.includes(posix.dirname(own));
      const mains = isInWork ? used.map((one) => posix.join(one, 'go.mod')) : [own];
      const named = (directive: string, folderOf?: (manifest: string) => string): Modules =>
        mains.flatMap((one) =>
          this.entries(one, directive).map(([path = '']): Modules[number] => [path, folderOf?.(one)]),
        );
      const modules: Modules = [
        ...named('module', (one) => posix.dirname(one)),
        ...(isInWork ? this.replacedIn(work) : []),
        ...[own, ...mains].flatMap((one) => this.replacedIn(one)),
        ...named('require'),
        // A module outside the snapshot may provide any package.
        ...(mains.every((one) => this.manifests.has(one)) ? [] : [[ANY] satisfies Modules[number]]),
      ];
      return modules.toSorted(([a], [b]) => b.length - a.length);
    });
  }

  private replacedIn(manifest: string): Modules {
    return this.entries(manifest, 'replace').map(([path = '', ...rest]) => {
      const to = rest[rest.indexOf('=>') + 1] ?? '';
      return [path, to.startsWith('.') ? joinPath(posix.dirname(manifest), to) : undefined];
    });
  }

  /** The words of each line of a directive, which may be written alone or as a block. */
  private entries(manifest: string, directive: string): string[][] {
    const text = stringsIn(this.manifests.get(manifest)?.text)
      .join()
      .replace(/\/\/.*/g, '');
    const found = text.matchAll(new RegExp(String.raw`^\s*${directive}\b\s*(?:\(([^)]*)\)|(.*))`, 'gm'));
    return Array.from(found, ([, block, line = '']) => (block ?? line).split('\n'))
      .flat()
      .map((line) => Array.from(line.matchAll(/"([^"]*)"|\S+/g), ([word, quoted]) => quoted ?? word))
      .filter(({ length }) => length > 0);
  }
}
