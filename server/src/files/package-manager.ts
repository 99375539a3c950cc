import { findUp } from './paths';

export const LOCK_FILES = {
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
  'package-lock.json': 'npm',
};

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
