import { readFileSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { addCommand, findUp, packageManagerOf, stampOf, statOf } from '../files';
import { Refusal } from '../refusal';
import type { Installation } from './model';

const MANIFEST = path.join('node_modules', 'typescript', 'package.json');

/** Finds the compiler for the code in `folder`, and runs none of it. Node's resolver would remember a miss. */
export function locateCompiler(folder: string): Installation {
  const from = findUp(folder, 'package.json') ?? folder;
  const installedIn = findUp(folder, MANIFEST);
  const pnpRoot = pnpRootOf(folder);
  if (pnpRoot !== undefined) {
    const loader = path.join(pnpRoot, '.pnp.cjs');
    return { kind: 'pnp', loader, from, stamp: stampOf(loader, statOf(loader)) };
  }
  if (installedIn === undefined) throw notInstalled(from);
  const manifest = realpathSync(path.join(installedIn, MANIFEST));
  const version = readVersion(manifest);
  if (version === undefined) throw cannotLoad(path.dirname(manifest), 'its package.json names no version');
  requireSupported(version, from);
  return { kind: 'folder', home: path.dirname(manifest), version };
}

/** Also returns an unsupported version. `null` under Yarn Plug'n'Play, where finding it would run project code. */
export function installedVersion(folder: string): string | undefined | null {
  if (pnpRootOf(folder) !== undefined) return null;
  const installedIn = findUp(folder, MANIFEST);
  return installedIn && readVersion(path.join(installedIn, MANIFEST));
}

/** A loader above a nearer install, such as a stray one in the home folder, is not the project's. */
function pnpRootOf(folder: string): string | undefined {
  const pnpRoot = findUp(folder, '.pnp.cjs');
  return pnpRoot !== undefined && pnpRoot.length >= (findUp(folder, MANIFEST)?.length ?? 0)
    ? pnpRoot
    : undefined;
}

export function readVersion(manifest: string): string | undefined {
  return /"version"\s*:\s*"(\d+\.\d+[^"]*)"/.exec(readFileSync(manifest, 'utf8'))?.[1];
}

export function isNative(version: string): boolean {
  return Number.parseInt(version) >= 7;
}

export function requireSupported(version: string, folder: string): void {
  const refuse = (why: string, wanted: string): Refusal =>
    unresolvable(`TypeScript ${version} ${why}.`, `Run "${addCommand(folder, wanted)}" in ${folder}.`);
  if (Number.parseInt(version) < 5) throw refuse('is too old: 5.0 or later is needed', 'typescript@5');
  if (version.startsWith('7.0.')) throw refuse('has no stable API: 7.1 brought one', 'typescript@7.1');
}

export function notInstalled(folder: string): Refusal {
  return unresolvable(
    `No typescript package is installed for ${folder}.`,
    `Run "${addCommand(folder, 'typescript')}" there.`,
  );
}

export function cannotLoad(home: string, why: string): Refusal {
  return unresolvable(
    `The typescript package in ${home} cannot be loaded: ${why}.`,
    `Delete that folder, and run "${packageManagerOf(home)} install".`,
  );
}

export function unresolvable(cause: string, fix: string): Refusal {
  return new Refusal(cause, fix, 'typescript-unresolvable');
}
