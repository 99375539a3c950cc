import { posix } from 'node:path';
import { cellOf, seamOf, withoutExtension, type Cells } from '../cells';
import { defineRule } from '../rule';

export const cellIsolation = defineRule({
  id: 'cell/isolation',
  summary: 'An import from another cell that bypasses its seam.',
  messages: {
    bypass: {
      message: 'This import bypasses {seam}, the seam of the cell `{cell}`.',
      help: "Import from '{instead}' instead.",
    },
  },
  checkModule({ path, imports }, { cells, originOf }) {
    const ownCell = cells && cellOf(cells, path);
    if (!cells || ownCell === undefined) return [];
    return imports.flatMap(({ specifier, range, target = targetByPath(cells, path, specifier) }) => {
      const cell = target && cellOf(cells, target);
      if (!cell || cell === ownCell) return [];
      const seam = seamOf(cells, cell);
      if ([seam, `${seam}/index`].includes(withoutExtension(target))) return [];
      return {
        messageId: 'bypass',
        data: { cell, seam, instead: seamSpecifier(cells, cell, path, specifier) },
        range,
        code: withoutExtension(originOf(target)),
      };
    });
  },
});

/** An unresolved target, such as a style sheet or a file not yet generated, is still in a cell. */
function targetByPath(cells: Cells, importer: string, specifier: string): string | undefined {
  if (!specifier.startsWith('.')) return undefined;
  const target = posix.join(posix.dirname(importer), specifier, '.');
  const isCellItself = posix.dirname(target) === cells.folder && posix.extname(target) === '';
  return isCellItself ? `${target}/index` : target;
}

/** The specifier to suggest, with the same alias and extension style as the import that it replaces. */
function seamSpecifier(cells: Cells, cell: string, importer: string, specifier: string): string {
  const extension = specifier.slice(withoutExtension(specifier).length).replace(/x$/, '');
  const parts = specifier.split('/');
  const inFolder = parts.findIndex(
    (part, index) => part === cell && parts[index - 1] === posix.basename(cells.folder),
  );
  const aliasLength = specifier.startsWith('.') ? 0 : (inFolder === -1 ? parts.indexOf(cell) : inFolder) + 1;
  const folder =
    aliasLength > 0
      ? parts.slice(0, aliasLength).join('/')
      : posix.relative(`/${posix.dirname(importer)}`, posix.join('/', cells.folder, cell));
  return cells.seam === 'index' && extension === '' ? folder : `${folder}/${cells.seam}${extension}`;
}
