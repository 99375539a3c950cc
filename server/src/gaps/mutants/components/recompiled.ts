// A switch keeps the original code beside the mutant. So what a compiler concludes from that code stays, where the real
// mutant would take it away.
import type { Node } from '@babel/types';
import { mayUseRunes } from '../../../files';
import { groupBy } from '../../../group-by';
import { isFunction, isInInstance, spanOf, walk, type ParsedSource, type Path } from '../../../syntax';
import { contains } from '../../../text';
import type { Mutation } from '../find';
import { oncePerSource } from '../once-per-source';
import { scopeOf } from '../scopes';
import { isReactiveStatement, runeOf } from './macros';
import { isReactiveName } from './reactive-names';

/** Whether the mutant changes how the code around it is compiled, so that only a fresh run can judge it. */
export function isRecompiled(source: ParsedSource, { edits }: Pick<Mutation, 'edits'>): boolean {
  return cluesIn(source).some((nodes) =>
    nodes.every((node) => edits.some((edit) => contains(edit, spanOf(node)))),
  );
}

/** Each list holds all the code from which the compiler concludes one thing. */
const cluesIn = oncePerSource((source): Node[][] => {
  if (!source.component && !mayUseRunes(source.file)) return [];
  const clues: Node[][] = [];
  /** They make the component asynchronous. */
  const awaits: Node[] = [];
  walk(source.program, (path) => {
    const { node } = path;
    if (isReactiveStatement(source, path)) clues.push(...dependenciesOf(source, path));
    if (node.type === 'AwaitExpression' && isInInstance(source, node) && !isInFunction(path))
      awaits.push(node);
    // `this.count = $state(0)` in a constructor declares a field.
    if (node.type === 'AssignmentExpression' && mayUseRunes(source.file) && runeOf(node.right))
      clues.push([node]);
  });
  return awaits.length > 0 ? [...clues, awaits] : clues;
});

/** A `$:` statement runs when a variable that it reads changes, and before those that read what it assigns. */
function dependenciesOf(source: ParsedSource, statement: Path): Node[][] {
  const uses: { role: string; node: Node }[] = [];
  walk(statement.node, (path) => {
    const { node, key, parent } = path;
    const isComputed = parent !== undefined && 'computed' in parent.node && parent.node.computed;
    if (node.type !== 'Identifier' || (!isComputed && /^(?:key|property|label)$/.test(key))) return;
    if (!isReactiveName(source, node.name) || scopeOf(path, node.name)) return;
    uses.push({ role: `${node.name} ${isAssigned(path)}`, node });
  });
  return Array.from(groupBy(uses, ({ role }) => [role]).values(), (same) => same.map(({ node }) => node));
}

/** The `a` of `a = 1` or of `a.b = 1`. */
function isAssigned({ key, parent }: Path): boolean {
  if (parent?.node.type === 'MemberExpression') return isAssigned(parent);
  return key === 'left' && parent?.node.type === 'AssignmentExpression' && parent.node.operator === '=';
}

function isInFunction({ parent }: Path): boolean {
  return parent !== undefined && (isFunction(parent.node) || isInFunction(parent));
}
