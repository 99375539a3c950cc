import { posix } from 'node:path';
import { getOrAdd } from '../../../get-or-add';
import type { Snapshot } from '../../../git';
import type { StoredImport } from '../../file/analysis';
import type { ImportKind } from '../../file/imports';
import { foldersFrom, joinPath, type Manifests } from '../../graph/manifests';
import type { Resolver } from '../language';
import { cratesIn, type Crate } from './crates';

/** The modules of a crate may refer to each other, so a cycle is between crates. Each is named by its root file. */
export class RustResolver implements Resolver {
  private readonly crates: Map<string, Crate>;
  private readonly around = new Map<string, Crate | undefined>();

  constructor(
    private readonly files: Snapshot['files'],
    manifests: Manifests,
  ) {
    this.crates = cratesIn(files, manifests);
  }

  targetsOf(importer: string, specifier: string): string[] | undefined {
    const [, keyword, declared] = /^(mod|path) (.*)/.exec(specifier) ?? [];
    if (declared !== undefined) {
      // The modules of a file lie beside it if it is a crate's root, or is loaded by `#[path]` or `include!`.
      const folders = [this.folderOfModules(importer), posix.dirname(importer)];
      const places = folders.map((one) => joinPath(one, declared));
      const found = places.flatMap((one) =>
        keyword === 'mod' ? (this.moduleAt(one) ?? []) : this.files.has(one) ? one : [],
      );
      return found.length > 0 || places.some((one) => one.startsWith('../')) ? found.slice(0, 1) : undefined;
    }
    const path = specifier.split('::');
    const [first = '', ...rest] = path;
    const own = this.crateOf(importer);
    if (first === 'crate') return this.below(this.rootOf(importer, own), rest);
    if (first === 'self') return this.below(importer, rest);
    if (first === 'super') {
      const supers = path.lastIndexOf('super') + 1;
      const folder = posix.join(this.folderOfModules(importer), '../'.repeat(supers), '.');
      return this.below(this.moduleAt(folder) ?? this.rootOf(importer, own), path.slice(supers));
    }
    if (this.moduleAt(posix.join(this.folderOfModules(importer), first))) return this.below(importer, path);
    const { folder } = own?.dependencies.get(first) ?? (own?.name === first ? own : {});
    if (folder === undefined || folder.startsWith('..')) return [];
    const other = this.crates.get(folder);
    return other && this.below(other.root, rest);
  }

  /** Cargo allows a cycle through a dev-dependency. */
  kindOf(importer: string, { specifier, kind }: StoredImport): ImportKind {
    const [first = ''] = specifier.split('::', 1);
    // Including another package's file by its path makes no dependency on that package.
    return this.crateOf(importer)?.dependencies.get(first)?.isForTests || first.startsWith('path ')
      ? 'lazy'
      : kind;
  }

  /** Code can name a crate without a `use`, and cargo refuses a cycle even if no code does. */
  impliedBy(importer: string): string[] {
    const own = this.crateOf(importer);
    return own?.root === importer
      ? [...own.dependencies].flatMap(([name, { folder, isForTests }]) =>
          folder === undefined || isForTests ? [] : name,
        )
      : [];
  }

  unitOf(file: string): string {
    const own = this.crateOf(file);
    return own?.root ?? own?.folder ?? '.';
  }

  private crateOf(file: string): Crate | undefined {
    const folder = posix.dirname(file);
    return getOrAdd(this.around, folder, () =>
      this.crates.get(foldersFrom(folder).find((one) => this.crates.has(one)) ?? ''),
    );
  }

  /** Tests, examples and further programs are crates of their own, whose roots are not looked for. */
  private rootOf(file: string, own: Crate | undefined): string | undefined {
    const isApart = /^(?:tests|examples|benches|src\/bin)\/|^build\.rs$/.test(
      posix.relative(`/${own?.folder}`, `/${file}`),
    );
    return isApart ? undefined : own?.root;
  }

  /** The file of the innermost module on a path that has one. */
  private below(start: string | undefined, path: string[]): string[] {
    if (start === undefined) return [];
    let file = start;
    for (const word of path) {
      const inner = this.moduleAt(posix.join(this.folderOfModules(file), word));
      if (inner === undefined) break;
      file = inner;
    }
    return [file];
  }

  private folderOfModules(file: string): string {
    const ownsFolder = /(?:^|\/)(?:mod|lib|main)\.rs$/.test(file) || this.crateOf(file)?.root === file;
    return ownsFolder ? posix.dirname(file) : file.slice(0, -'.rs'.length);
  }

  private moduleAt(place: string): string | undefined {
    return [`${place}.rs`, `${place}/mod.rs`].find((file) => this.files.has(file));
  }
}
