// All paths here are root-relative, with `/`.
import { existsSync } from 'node:fs';
import { isAbsolute, posix } from 'node:path';
import { relativeTo } from '../files';

const EXTENSION = /(?:\.d)?\.(?:[cm]?[jt]s|[jt]sx)$/;

export interface Cells {
  /** Each folder in this one is a cell. */
  folder: string;
  /** Within a cell, and without an extension. */
  seam: string;
}

/** Accepts paths as people type them: `./src/cells/`, `src\cells`, `index.ts`. */
export function cellsOf(root: string, given: string, seam = 'index'): Cells {
  const folder = isAbsolute(given) && existsSync(given) ? relativeTo(root, given) : given;
  const tidy = (path: string): string => posix.join('.', path.replaceAll('\\', '/'), '.');
  return { folder: tidy(folder), seam: withoutExtension(tidy(seam)) };
}

export function cellOf({ folder }: Cells, file: string): string | undefined {
  const prefix = folder === '.' ? '' : `${folder}/`;
  const [cell, inside] = file.startsWith(prefix) ? file.slice(prefix.length).split('/') : [];
  return inside === undefined || cell === '..' || cell === 'node_modules' ? undefined : cell;
}

/** Without an extension. */
export function seamOf({ folder, seam }: Cells, cell: string): string {
  return posix.join(folder, cell, seam);
}

export function withoutExtension(file: string): string {
  return file.replace(EXTENSION, '');
}
