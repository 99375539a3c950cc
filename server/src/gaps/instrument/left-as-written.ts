// A compile-time plugin must see code that it understands. A mutant in such code gets no switch, only a marker before its
// statement, which shows the tests that reach it.
import type { Node } from '@babel/types';
import { isFunction, spanOf, type ParsedSource, type Path } from '../../syntax';
import type { Wrapper } from './placers';

/** What is left as written in a file: the data that it passes to calls, tags and components, or all of it. */
export type Restraint = 'data' | 'all';

const MACRO_MODULE = /(?:^|[./])macro(?:\.c?js)?$/;
const DATA = /^(?:(?:Object|Array)Expression|(?:String|Template)Literal)$/;

export function leftAsWritten({ program }: ParsedSource, restraint?: Restraint): (path: Path) => boolean {
  const macros = new Set(
    program.body.flatMap((node) =>
      node.type === 'ImportDeclaration' && MACRO_MODULE.test(node.source.value)
        ? node.specifiers.map(({ local }) => local.name)
        : [],
    ),
  );
  return (path) => {
    if (restraint === 'all') return true;
    let isData = false;
    for (let at: Path | undefined = path; at?.parent && !isFunction(at.node); at = at.parent) {
      isData ||= DATA.test(at.node.type);
      const taker = takerOf(at, at.parent.node);
      if (taker && (macros.has(rootName(taker)) || (restraint && (isData || at.key !== 'arguments'))))
        return true;
    }
    return false;
  };
}

/** The function, tag or component that is given this node. */
function takerOf({ key }: Path, parent: Node): Node | undefined {
  if (parent.type === 'CallExpression') return key === 'arguments' ? parent.callee : undefined;
  if (parent.type === 'TaggedTemplateExpression') return parent.tag;
  return parent.type === 'JSXElement' ? parent.openingElement.name : undefined;
}

function rootName(node: Node): string {
  if (node.type === 'MemberExpression' || node.type === 'JSXMemberExpression') return rootName(node.object);
  if (node.type === 'CallExpression') return rootName(node.callee);
  return node.type === 'Identifier' || node.type === 'JSXIdentifier' ? node.name : '';
}

/** Evaluates `marker` before the nearest statement, or body of a function, around the path. */
export function placeMarker(path: Path, marker: string): Wrapper {
  const { node, key, inList, parent } = path;
  const { start, end } = spanOf(node);
  if (node.type === 'BlockStatement')
    return { start: node.directives.at(-1)?.end ?? start + 1, end, before: `;${marker};`, after: '' };
  if (!parent) return { start: end, end, before: `;${marker};`, after: '' };
  if (parent.node.type === 'ArrowFunctionExpression' && key === 'body')
    return { start, end, before: `(${marker}, `, after: ')' };
  const isStatement =
    /(?:Statement|Declaration)$/.test(node.type) && /^(?:body|consequent|alternate)$/.test(key);
  if (!isStatement || parent.node.type === 'LabeledStatement') return placeMarker(parent, marker);
  // It ends with its block, so that it comes before whatever is put around the statement.
  return inList
    ? { start, end: spanOf(parent.node).end, before: `${marker};`, after: '' }
    : { start, end, before: `{${marker};`, after: '}' };
}
