import { lstatSync } from 'node:fs';
import path from 'node:path';
import { git } from './git';
import { allSpelledAsOnDisk, isInPackages } from '../files';

/** The regular files below the root that git does not ignore, root-relative and sorted. */
export async function listProjectFiles(root: string): Promise<string[]> {
  const listed = await listWithGit(root);
  // Git also lists nothing for a project inside an ignored folder. It keeps a file's name when only its case changes.
  const files = listed.length > 0 ? allSpelledAsOnDisk(root, listed) : await listWithoutGit(root);
  return [...new Set(files)]
    .filter((file) => !isInPackages(file))
    .filter((file) => lstatSync(path.join(root, file), { throwIfNoEntry: false })?.isFile())
    .toSorted();
}

async function listWithGit(root: string): Promise<string[]> {
  const listed = await git(root, 'ls-files', '-z', '--cached', '--others', '--exclude-standard').catch(
    () => '',
  );
  return listed.split('\0').filter(Boolean);
}

export async function listWithoutGit(root: string): Promise<string[]> {
  const { glob } = await import('tinyglobby');
  const ignore = ['**/{node_modules,.git,.ts-oracle,dist,coverage}/**', '{build,out}/**'];
  return glob('**', { cwd: root, dot: true, followSymbolicLinks: false, ignore });
}
