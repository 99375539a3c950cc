// The packages that a snapshot's Cargo.toml files describe.
import { posix } from 'node:path';
import type { Snapshot } from '../../../git';
import {
  foldersFrom,
  joinPath,
  objectIn,
  stringsIn,
  valueAt,
  type Json,
  type Manifests,
} from '../../graph/manifests';

export interface Crate {
  folder: string;
  /** What code calls it. */
  name: string;
  /** The root file of its library, or else of its program. */
  root?: string;
  /** By the name that code uses. One that is downloaded has no folder. */
  dependencies: Map<string, { folder?: string; isForTests: boolean }>;
}

/** By folder. */
export function cratesIn(files: Snapshot['files'], manifests: Manifests): Map<string, Crate> {
  const crates = new Map<string, Crate>();
  for (const [file, manifest] of manifests) {
    if (!manifest.package) continue;
    const folder = posix.dirname(file);
    const roots = [...stringsIn(valueAt(manifest, 'lib.path')), 'src/lib.rs', 'src/main.rs'];
    const root = roots.map((one) => joinPath(folder, one)).find((one) => files.has(one));
    crates.set(folder, {
      folder,
      name: nameIn(manifest),
      root,
      dependencies: dependenciesOf(folder, manifest, manifests),
    });
  }
  return crates;
}

function nameIn(manifest: Json | undefined): string {
  const [name = ''] = stringsIn([valueAt(manifest, 'lib.name'), valueAt(manifest, 'package.name')]);
  return name.replaceAll('-', '_');
}

function dependenciesOf(folder: string, manifest: Json, manifests: Manifests): Crate['dependencies'] {
  const manifestIn = (one: string): Json | undefined => manifests.get(posix.join(one, 'Cargo.toml'));
  const workspace = foldersFrom(folder).find((one) => manifestIn(one)?.workspace) ?? folder;
  const shared = objectIn(valueAt(manifestIn(workspace), 'workspace.dependencies'));
  const sections = [manifest, ...Object.values(objectIn(manifest.target)).map(objectIn)];
  const dependencies: Crate['dependencies'] = new Map();
  // A later kind replaces an earlier one.
  for (const kind of ['dev-dependencies', 'build-dependencies', 'dependencies']) {
    for (const [key, written] of sections.flatMap((section) => Object.entries(objectIn(section[kind])))) {
      const isShared = objectIn(written).workspace === true;
      const { path, package: renamed } = objectIn(isShared ? shared[key] : written);
      const local = typeof path === 'string' ? joinPath(isShared ? workspace : folder, path) : undefined;
      const name = (local !== undefined && !renamed && nameIn(manifestIn(local))) || key.replaceAll('-', '_');
      dependencies.set(name, { folder: local, isForTests: kind === 'dev-dependencies' });
    }
  }
  return dependencies;
}
