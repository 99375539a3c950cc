import type { Node } from '@babel/types';
import { spanOf, unwrap, withWrappers, type ParsedSource, type Path } from '../../syntax';
import type { Edit, Span } from '../../text';
import type { Substitution } from '../mutants/authored';
import { runeOf } from '../mutants/components/macros';
import type { Mutation } from '../mutants/find';
import { copyOnOneLine } from './one-line';

/** Text that goes around a span, which itself stays as written. */
export interface Wrapper extends Span {
  before: string;
  after: string;
  /** A token inside the span that is replaced. */
  replaces?: Edit;
}

/** Puts a mutation behind `isOn`, an expression that is true while that mutant is being judged. */
export function place(source: ParsedSource, { path, edits }: Mutation, isOn: string): Wrapper {
  const { node } = path;
  if (node.type === 'BlockStatement') {
    const { start, end } = spanOf(node);
    const [first] = node.body;
    // Svelte wants this call to come first.
    const isTraced = first?.type === 'ExpressionStatement' && runeOf(first.expression) === '$inspect.trace';
    const afterDirectives = (isTraced ? first : node.directives.at(-1))?.end ?? start + 1;
    return { start: afterDirectives, end: end - 1, before: `if (${isOn}) return;`, after: '' };
  }
  if (path.key === 'properties' && !setsPrototype(node)) {
    return { ...spanOf(node), before: `...(${isOn} ? {} : {`, after: '})' };
  }
  const anchor = anchorOf(path).node;
  return { ...spanOf(anchor), before: `(${isOn} ? (${copyOnOneLine(source, anchor, edits)}) : `, after: ')' };
}

/** A statement stays one statement, so that an `else` after it keeps its `if`. */
export function placeSubstitution({ path, mutated, replacement }: Substitution, isOn: string): Wrapper {
  const copy = copyOnOneLine(mutated, replacement, []);
  return replacement.type.endsWith('Statement')
    ? { ...spanOf(path.node), before: `{if (${isOn}) {${copy}} else {`, after: '}}' }
    : { ...spanOf(path.node), before: `(${isOn} ? (${copy}) : `, after: ')' };
}

/** `{ __proto__: null }` means something else when it is spread. */
function setsPrototype(node: Node): boolean {
  if (node.type !== 'ObjectProperty' || node.computed) return false;
  const { key } = node;
  return (key.type === 'Identifier' ? key.name : key.type === 'StringLiteral' && key.value) === '__proto__';
}

/** The smallest expression around the change that a conditional can stand in for. */
export function anchorOf(path: Path): Path {
  if (path.key === 'properties' && path.parent) return path.parent;
  const use = withWrappers(path);
  return use.parent && isReference(path.node) && needsReference(use) ? anchorOf(use.parent) : path;
}

function isReference(node: Node): boolean {
  return /(?:Member|Call)Expression$/.test(unwrap(node).type);
}

/** `a?.b()` keeps its `this`, `a?.b.c` its short circuit, and `delete a?.b` its target. */
function needsReference({ parent, key }: Path): boolean {
  if (parent?.node.type === 'UnaryExpression') return parent.node.operator === 'delete';
  return (
    key === 'callee' ||
    key === 'tag' ||
    (key === 'object' && parent?.node.type === 'OptionalMemberExpression')
  );
}
