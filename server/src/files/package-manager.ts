import path from 'node:path';
import { findUp } from './paths';
import { stampOf, statOf } from './stamp';

export const LOCK_FILES = {
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
  'package-lock.json': 'npm',
};

/** The files that say what is installed. The lock file is not enough, as an install may lag behind it. */
export const INSTALL_RECORDS = [
  ...Object.keys(LOCK_FILES),
  'node_modules/.package-lock.json',
  'node_modules/.pnpm/lock.yaml',
  'node_modules/.yarn-state.yml',
  '.pnp.cjs',
];

/** Changes with each install that affects `folder`. `node_modules` itself covers managers that keep no such record. */
export function installStamp(folder: string): string {
  return ['node_modules', ...INSTALL_RECORDS]
    .map((name) => path.join(findUp(folder, name) ?? folder, name))
    .map((file) => stampOf(file, statOf(file)))
    .join();
}

export function packageManagerOf(folder: string): string {
  return Object.entries(LOCK_FILES).find(([lock]) => findUp(folder, lock))?.[1] ?? 'npm';
}

/** The command that adds a development dependency when it is run in `folder`. */
export function addCommand(folder: string, dependency: string): string {
  const manager = packageManagerOf(folder);
  if (manager === 'npm') return `npm install -D ${dependency}`;
  const atWorkspaceRoot = manager === 'pnpm' && findUp(folder, 'pnpm-workspace.yaml') === folder;
  return `${manager} add -D ${atWorkspaceRoot ? '-w ' : ''}${dependency}`;
}
