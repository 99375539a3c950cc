// A mutant that takes a piece of code away, and survives, shows that the tests do not check that code at all. So the gaps
// in that code have the same cause.
import type { Node } from '@babel/types';
import { getOrAdd } from '../../get-or-add';
import { isFunction, unwrap, type Path } from '../../syntax';
import { isCall } from '../mutants/calls';
import type { Mutation } from '../mutants/find';
import { exitsEarly } from './same-code';

/** Their mutants leave nothing of the node's value or effect. */
const REMOVES_NODE = new Set(['body', 'skipped-call', 'call-value', 'field', 'array', 'string']);

/** Of statements after an exit, and of removers around a mutant. It keeps a thousand `if`s in a row from costing a million. */
const REACH = 40;

/** Maps a mutant to the ids of the others that take its code away, the outermost first. */
export function removerFinder(
  mutations: readonly Mutation[],
): (mutation: Pick<Mutation, 'mutant' | 'path'>) => string[] {
  const removers = new Map<Node, string[]>();
  for (const mutation of mutations)
    for (const node of removedBy(mutation)) getOrAdd(removers, node, () => []).push(mutation.mutant.id);

  return ({ mutant, path }) => {
    const levels: string[][] = [];
    for (let at: Path | undefined = path; at; at = at.parent) levels.push(removers.get(at.node) ?? []);
    return levels
      .toReversed()
      .flatMap((ids) => ids.filter((id) => id !== mutant.id))
      .slice(-REACH);
  };
}

/** Maps each mutant of one regular expression, and each dropped field of one object, to the id of the first. */
export function familyFinder(
  mutations: readonly Mutation[],
): (mutation: Pick<Mutation, 'mutant' | 'path'>) => string | undefined {
  const firsts = new Map<Node | undefined, string>();
  for (const mutation of mutations) getOrAdd(firsts, familyNode(mutation), () => mutation.mutant.id);
  firsts.delete(undefined);
  return (mutation) => firsts.get(familyNode(mutation));
}

function familyNode({ mutant, path }: Pick<Mutation, 'mutant' | 'path'>): Node | undefined {
  return mutant.operator === 'regex'
    ? path.node
    : mutant.operator === 'field'
      ? path.parent?.node
      : undefined;
}

function removedBy({ mutant, path, forces }: Mutation): Node[] {
  const { node, parent } = path;
  // The call is still made, so its callbacks still have their effect.
  if (mutant.operator === 'call-value' && takesCallback(node)) return [];
  if (forces === undefined || !parent) return REMOVES_NODE.has(mutant.operator) ? [node] : [];
  const owner = parent.node;
  if (owner.type === 'ForStatement' || owner.type === 'WhileStatement') return [node, owner.body];
  if (owner.type !== 'IfStatement' && owner.type !== 'ConditionalExpression') return [node];
  if (!forces) return [node, owner.consequent];
  if (owner.alternate) return [node, owner.alternate];
  const block = exitsEarly(owner) ? parent.parent?.node : undefined;
  if (block?.type !== 'BlockStatement') return [node];
  const next = block.body.findIndex((statement) => statement === owner) + 1;
  // A function is declared wherever it stands.
  return [node, ...block.body.slice(next, next + REACH).filter(({ type }) => type !== 'FunctionDeclaration')];
}

function takesCallback(node: Node): boolean {
  const call = node.type === 'AwaitExpression' ? unwrap(node.argument) : node;
  return isCall(call) && call.arguments.some(isFunction);
}
