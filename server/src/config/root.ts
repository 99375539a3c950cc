import { findUp } from '../files';
import { Refusal } from '../refusal';

export const CONFIG_FILE = 'ts-oracle.json';

export function findRoot(start: string): string {
  const root = findUp(start, CONFIG_FILE) ?? findUp(start, 'package.json') ?? findUp(start, '.git');
  if (root) return root;
  throw new Refusal(
    `There is no package.json or git repository in ${start} or above it.`,
    'Run this inside a project, or name one with --root.',
  );
}
