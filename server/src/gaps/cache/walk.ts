import { existsSync, readlinkSync, type Dirent } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { isOutside, relativeTo } from '../../files';
import { STATE_FOLDER } from '../../storage';

const SKIPPED = new Set(['.git', STATE_FOLDER]);

export interface Walked {
  files: string[];
  /** The target of each symbolic link. A package that is a link is among them. */
  links: Map<string, string>;
}

/** Finds the files and links below `root`, ignored ones too. Names are root-relative. Linked packages are also looked for in `top`. */
export async function walk(root: string, top: string): Promise<Walked> {
  const found: Walked = { files: [], links: new Map() };
  const noteLink = (name: string): void => {
    // Editors and browsers keep their locks as dangling links.
    const target = existsSync(path.join(root, name)) ? targetOf(root, name) : undefined;
    if (target !== undefined) found.links.set(name, target);
  };
  const visitPackages = async (folder: string): Promise<void> => {
    for (const entry of await entriesOf(path.join(root, folder))) {
      if (entry.isSymbolicLink()) noteLink(`${folder}/${entry.name}`);
      else if (entry.name.startsWith('@')) await visitPackages(`${folder}/${entry.name}`);
    }
  };
  const visit = async (prefix: string): Promise<void> => {
    const below: Promise<void>[] = [];
    for (const entry of await entriesOf(path.join(root, prefix))) {
      const name = prefix + entry.name;
      if (SKIPPED.has(entry.name)) continue;
      if (entry.isSymbolicLink()) noteLink(name);
      if (entry.name === 'node_modules') below.push(visitPackages(name));
      else if (entry.isDirectory()) below.push(visit(`${name}/`));
      else if (entry.isFile()) found.files.push(name);
    }
    await Promise.all(below);
  };
  await visit('');
  if (top !== root) await visitPackages(`${relativeTo(root, top)}/node_modules`);
  return found;
}

/** The target of a symbolic link. A target inside the project is relative, so that a copy of the project has the same. */
export function targetOf(root: string, name: string): string | undefined {
  try {
    const target = readlinkSync(path.resolve(root, name));
    const within = path.isAbsolute(target) ? relativeTo(root, target) : '..';
    return isOutside(within) ? target : `<root>/${within}`;
  } catch {
    return undefined;
  }
}

function entriesOf(folder: string): Promise<Dirent[]> {
  return readdir(folder, { withFileTypes: true }).catch(() => []);
}
