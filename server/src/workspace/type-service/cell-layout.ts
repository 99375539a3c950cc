import { existsSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { cellOf, cellsOf, seamOf, type Cells } from '../../checks';
import { CONFIG_FILE } from '../../config';
import { relativeTo, withSlashes } from '../../files';
import { Refusal } from '../../refusal';
import type { Overlays } from '../threads/compilers';

const EXTENSIONS = ['.ts', '.tsx', '.mts', '.cts', '.d.ts', '.js', '.jsx', '.mjs', '.cjs'];

/** A missing cells folder is refused, as every import would pass. */
export function readCells(root: string, folder: string, seam: string | undefined): Cells {
  const cells = cellsOf(root, folder, seam);
  if (statSync(path.join(root, cells.folder), { throwIfNoEntry: false })?.isDirectory()) return cells;
  throw new Refusal(
    `The folder of cells, "${folder}", is not in ${root}.`,
    `Create it, or correct its name: types.cellsDir in ${CONFIG_FILE}, or cells_dir in init.`,
  );
}

/** The seam of each cell that has one, as an absolute path. */
export function findSeams(root: string, cells: Cells, overlays: Overlays): Map<string, string> {
  const exists = (file: string): boolean =>
    overlays.has(file) ? overlays.get(file) !== null : existsSync(file);
  const names = new Set([
    ...readdirSync(path.join(root, cells.folder)).toSorted(),
    ...[...overlays.keys()].flatMap((file) => cellOf(cells, relativeTo(root, file)) ?? []),
  ]);
  const seams = new Map<string, string>();
  for (const cell of names) {
    const stem = withSlashes(path.join(root, seamOf(cells, cell)));
    const seam = [stem, `${stem}/index`]
      .flatMap((start) => EXTENSIONS.map((end) => start + end))
      .find(exists);
    if (seam !== undefined) seams.set(cell, seam);
  }
  return seams;
}
