import { posix } from 'node:path';
import { resolve, type Package as Manifest } from 'resolve.exports';
import { matchesAny } from '../../../files';
import { unlessThrown } from '../../../refusal';
import { foldersFrom, joinPath, objectIn, stringsIn, type Json, type Manifests } from '../../graph/manifests';

const DEPENDENCY_FIELDS = ['dependencies', 'devDependencies', 'peerDependencies'];
const ENTRY_FIELDS = ['source', 'module', 'main', 'types', 'typings'];

export interface LocalPackage {
  folder: string;
  manifest: Json;
}

/** The project's own packages, which import each other by name. */
export class Packages {
  private readonly byFolder = new Map<string, LocalPackage>();
  private readonly members = new Map<string, LocalPackage>();

  constructor(manifests: Manifests) {
    for (const [file, manifest] of manifests) {
      const folder = posix.dirname(file);
      if (posix.basename(file) === 'package.json') this.byFolder.set(folder, { folder, manifest });
    }
    for (const [file, { workspaces, packages }] of manifests) {
      const listed = file.endsWith('.yaml') ? packages : (objectIn(workspaces).packages ?? workspaces);
      this.addMembers(posix.dirname(file), stringsIn(listed));
    }
  }

  around(folder: string): LocalPackage | undefined {
    return foldersFrom(folder)
      .map((one) => this.byFolder.get(one))
      .find(Boolean);
  }

  /** Splits a bare specifier into a local package and a subpath like `./sub`. Undefined for an installed package. */
  named(specifier: string, fromFolder: string): { named: LocalPackage; subpath: string } | undefined {
    const [name = ''] = /^(?:@[^/]+\/)?[^/]+/.exec(specifier) ?? [];
    const own = this.around(fromFolder);
    const isSelf = own?.manifest.name === name && own.manifest.exports !== undefined;
    const named = isSelf ? own : ((own && this.linkedFrom(own, name)) ?? this.members.get(name));
    return named && { named, subpath: `.${specifier.slice(name.length)}` };
  }

  private linkedFrom({ folder, manifest }: LocalPackage, name: string): LocalPackage | undefined {
    const [range = ''] = DEPENDENCY_FIELDS.flatMap((field) => stringsIn(objectIn(manifest[field])[name]));
    const [, place] = /^(?:file|link|portal|workspace):(\..*)/.exec(range) ?? [];
    return place === undefined ? undefined : this.byFolder.get(joinPath(folder, place));
  }

  private addMembers(top: string, globs: string[]): void {
    if (globs.length === 0) return;
    const manifestsOf = (some: string[]): ((file: string) => boolean) =>
      matchesAny(some.map((glob) => joinPath(top, `${glob.replace(/^!/, '')}/package.json`)));
    const isListed = manifestsOf(globs.filter((glob) => !glob.startsWith('!')));
    const isLeftOut = manifestsOf(globs.filter((glob) => glob.startsWith('!')));
    for (const member of this.byFolder.values()) {
      const [file, [name]] = [posix.join(member.folder, 'package.json'), stringsIn(member.manifest.name)];
      if (name !== undefined && isListed(file) && !isLeftOut(file)) this.members.set(name, member);
    }
  }
}

/** What `./sub`, `.` or `#name` may mean in a package, best first. A target that starts with no dot is another package. */
export function targetsIn(
  { manifest }: LocalPackage,
  entry: string,
  conditions: readonly string[],
): string[] {
  if (!entry.startsWith('#') && manifest.exports === undefined) {
    const main = ENTRY_FIELDS.flatMap((field) => stringsIn(manifest[field])).map((file) => `./${file}`);
    return entry === '.' ? [...main, '.'] : [entry];
  }
  const mapped: Manifest = { ...manifest, name: String(manifest.name) };
  const ways = [{ conditions }, { conditions: [...conditions, 'types'] }, { conditions, require: true }];
  // `resolve` throws for an entry that the package does not offer.
  return ways.flatMap((options) => stringsIn(unlessThrown(() => resolve(mapped, entry, options))));
}
