import path from 'node:path';
import { isOutside, relativeTo, statOf } from '../../files';
import { parseJson } from '../../text';
import type { Edits } from './snapshot';

const SHAPE = 'Give an object from each path to its new text, or to null for a file that is deleted.';

/** Reads proposed edits. Paths are from the root or absolute, with either kind of slash. */
export function parseEdits(root: string, name: string, text: string): Edits {
  const { tree, refuse } = parseJson(name, text);
  if (tree?.type !== 'object') throw refuse(tree?.offset ?? 0, 'this is not a JSON object', SHAPE);
  const edits = new Map<string, string | null>();
  for (const { offset, children: [key, value] = [] } of tree.children ?? []) {
    const given = String(key?.value);
    const file = relativeTo(root, path.resolve(root, given.replaceAll('\\', '/')));
    if (file === '' || isOutside(file) || file.includes('\0'))
      throw refuse(offset, `"${given}" is not a file in ${root}`, 'Give its path from that folder.');
    if (statOf(path.join(root, file))?.isDirectory())
      throw refuse(offset, `${file} is a folder`, 'Name each file in it.');
    if (edits.has(file)) throw refuse(offset, `${file} is named twice`, 'Keep one of the two.');
    if (value?.type !== 'string' && value?.type !== 'null')
      throw refuse(offset, `the value of "${given}" is neither text nor null`, SHAPE);
    edits.set(file, value.value);
  }
  return edits;
}
