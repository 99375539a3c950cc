import path from 'node:path';
import { parseSource, spanOf, walk, type Path } from '../../../syntax';
import { applyEdits, type Edit } from '../../../text';
import { pathOf } from '../read/names';
import { relativeSpecifier } from './references';

const TAKES_MODULE = /^(?:require\w*|import\w*|(?:un|do)?[mM]ock\w*|unstable_mockModule|module)$/;

/** The text of `file`, so that it imports the same modules when it is served as the file `to`. */
export function relocate({ file, text, to }: { file: string; text: string; to: string }): string {
  const edits: Edit[] = [];
  walk(parseSource(file, text).program, (own) => {
    const { node } = own;
    if (node.type !== 'StringLiteral' || !/^\.\.?(?:\/|$)/.test(node.value) || !namesModule(own)) return;
    const target = path.posix.join(path.posix.dirname(file), node.value);
    edits.push({ ...spanOf(node), text: JSON.stringify(relativeSpecifier(to, target)) });
  });
  return applyEdits(text, edits);
}

function namesModule({ key, parent }: Path): boolean {
  const callee = parent?.node.type === 'CallExpression' ? pathOf(parent.node.callee) : undefined;
  return key === 'source' || TAKES_MODULE.test(callee?.at(-1) ?? '');
}
