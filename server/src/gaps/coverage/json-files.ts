import { existsSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'jsonc-parser';
import { findUp } from '../../files';
import { readTextIfPresent } from '../../text';

const MAX_EXTENDS = 8;

/** Most packages have no `sideEffects` field. They count as having none, as a fresh run for each would cost too much. */
export async function declaresSideEffects(packageFolder: string): Promise<boolean> {
  const declared = field(await readJson(path.join(packageFolder, 'package.json')), 'sideEffects');
  if (!Array.isArray(declared)) return declared === true;
  return declared.some((file) => !/\.(?:s?css|less)$/.test(String(file)));
}

/** Whether the nearest tsconfig is certain to keep unused imports. */
export async function keepsImports(file: string): Promise<boolean> {
  const folder = findUp(path.dirname(file), 'tsconfig.json');
  let config = folder && path.join(folder, 'tsconfig.json');
  for (let depth = 0; config && depth < MAX_EXTENDS; depth++) {
    const json = await readJson(config);
    // A referenced project may own the file.
    if (depth === 0 && field(json, 'references')) return false;
    const own = field(field(json, 'compilerOptions'), 'verbatimModuleSyntax');
    if (own !== undefined) return own === true;
    const base = field(json, 'extends');
    if (typeof base !== 'string' || !base.startsWith('.')) return false;
    const named = path.resolve(path.dirname(config), base);
    config = existsSync(named) ? named : `${named}.json`;
  }
  return false;
}

async function readJson(file: string): Promise<unknown> {
  return parse((await readTextIfPresent(file)) ?? '');
}

function field(json: unknown, name: string): unknown {
  return Reflect.get(Object(json), name);
}
