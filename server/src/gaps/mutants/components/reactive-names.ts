// A compiler turns some variables into signals. Such a one changes with no assignment in sight, and reading it has an effect.
import type { Node } from '@babel/types';
import { mayUseRunes } from '../../../files';
import { boundBy, isInInstance, walk, type ParsedSource } from '../../../syntax';
import { oncePerSource } from '../once-per-source';
import { isReactiveStatement, macrosIn, runeOf } from './macros';

/** By name alone, so a local variable of the same name counts too. */
export function isReactiveName(source: ParsedSource, name: string): boolean {
  // `$count` is the value of the store `count`.
  return (
    (source.component?.framework === 'svelte' && name.startsWith('$')) || reactiveNamesIn(source).has(name)
  );
}

export function mentionsReactiveName(source: ParsedSource, root: Node): boolean {
  let found = false;
  walk(root, ({ node }) => void (found ||= node.type === 'Identifier' && isReactiveName(source, node.name)));
  return found;
}

const reactiveNamesIn = oncePerSource((source): Set<string> => {
  const isSvelte = mayUseRunes(source.file);
  if (!source.component && !isSvelte) return new Set();
  const patterns: Node[] = [];
  walk(source.program, (path) => {
    const { node, parent } = path;
    if (
      node.type === 'AssignmentExpression' &&
      /^(?:Expression|Parenthesized)/.test(parent?.node.type ?? '')
    ) {
      const statement = parent?.node.type === 'ExpressionStatement' ? parent : parent?.parent;
      if (statement?.parent && isReactiveStatement(source, statement.parent)) patterns.push(node.left);
    }
    if (node.type !== 'VariableDeclarator') return;
    const isTop = /^(?:Program|ExportNamedDeclaration)$/.test(parent?.parent?.node.type ?? '');
    // Without runes, Svelte makes any variable of the instance reactive.
    const isReactive = isSvelte
      ? (node.init && runeOf(node.init)) || (isTop && isInInstance(source, node))
      : macrosIn(source).whole.has(node);
    if (isReactive) patterns.push(node.id);
  });
  return new Set(patterns.flatMap(boundBy).map(({ name }) => name));
});
