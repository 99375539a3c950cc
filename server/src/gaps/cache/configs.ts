// Runners, compilers and Node find these configs by name, often in native code where we cannot see the read.
import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { parse } from 'jsonc-parser';
import { CONFIG_FILE } from '../../config';
import { INSTALL_RECORDS, isConfigFile, isOutside, LOCK_FILES, relativeTo } from '../../files';
import { getOrAdd } from '../../get-or-add';
import { variableInput } from '../probe/node/inputs/input-names';
import type { Tree } from './tree';

const TSCONFIG = /[tj]sconfig.*\.json$/;
const BY_NAME = /^(?:package\.json|\.env(?:\..+)?|\.[\w-]+rc(?:\.\w+)?|\.pnp\.cjs|.+\.config\.json)$/;

const byFolder = new WeakMap<Tree, Map<string, string[]>>();

/** The configs in the folders of the given files and above, and what says which packages there are. */
export function configsAround(tree: Tree, files: Iterable<string>): string[] {
  const { root, top } = tree;
  const known = getOrAdd(byFolder, tree, () => new Map());
  const upFrom = (folder: string): string[] =>
    getOrAdd(known, folder, () => {
      if (isOutside(relativeTo(top, folder))) return [];
      return [
        ...configsIn(top, folder),
        ...(folder === path.dirname(folder) ? [] : upFrom(path.dirname(folder))),
      ];
    });
  const folders = new Set(Array.from(files, (file) => path.dirname(file)));
  const records = INSTALL_RECORDS.map((name) => path.join(top, name));
  return [...new Set([path.join(root, CONFIG_FILE), ...records, ...[...folders].flatMap(upFrom)])];
}

function configsIn(top: string, folder: string): Set<string> {
  const configs = new Set<string>();
  for (const name of attempt(() => readdirSync(folder))) {
    const file = path.join(folder, name);
    const isScript = /^[^.].*\.[cm]?[jt]s$/.test(name) && isConfigFile(relativeTo(top, file));
    if (TSCONFIG.test(name)) addWithBases(file, configs);
    else if (isScript || BY_NAME.test(name) || name in LOCK_FILES) configs.add(file);
  }
  return configs;
}

/** Vite and dotenv-expand fill in `$NAME` from a copy of the variables, where no read is seen. */
export function variablesInEnvFiles(configs: string[]): string[] {
  return configs
    .filter((file) => path.basename(file).startsWith('.env'))
    .flatMap((file) => attempt(() => [...readFileSync(file, 'utf8').matchAll(/\$\{?([A-Za-z_]\w*)/g)]))
    .map(([, name = '']) => variableInput(name));
}

function addWithBases(tsconfig: string, configs: Set<string>): void {
  if (configs.has(tsconfig)) return;
  configs.add(tsconfig);
  const bases = attempt((): unknown[] => [parse(readFileSync(tsconfig, 'utf8'))?.extends ?? []].flat());
  for (const base of bases)
    for (const file of attempt(() => [realpathSync.native(createRequire(tsconfig).resolve(String(base)))]))
      addWithBases(file, configs);
}

/** A config that cannot be read is skipped: the runner will report it. */
function attempt<Item>(list: () => Item[]): Item[] {
  try {
    return list();
  } catch {
    return [];
  }
}
