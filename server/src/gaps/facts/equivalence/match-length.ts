import { withWrappers, type ParsedSource, type Path } from '../../../syntax';
import { methodCall } from '../../mutants/calls';
import { snippet } from '../../mutants/change';
import { bindingOf, usesOf } from '../values/bindings';
import { onlyExtendsMatch } from '../values/patterns';
import type { Prover } from './equivalence';

/** The `+` of `/ab+/.test(text)`. */
export const matchLength: Prover = (source, { path, input }) => {
  const { node } = path;
  if (node.type !== 'RegExpLiteral' || input?.kind !== 'regex') return undefined;
  return isOnlyAskedForMatch(source, path) && onlyExtendsMatch(node, input.removed)
    ? { kind: 'match-length', code: snippet(source, node) }
    : undefined;
};

/** All that is done with a regular expression is to call its `test`. */
export function isOnlyAskedForMatch(source: ParsedSource, literal: Path): boolean {
  // `RegExp.$1` and its like show what the last test matched.
  if (usesOf(source, 'RegExp').some(({ key }) => key === 'object')) return false;
  const holder = withWrappers(literal).parent?.node;
  if (holder?.type !== 'VariableDeclarator') return isTested(literal);
  const binding = bindingOf(source, holder.id);
  return binding !== undefined && !binding.isShared && binding.reads.every(isTested);
}

function isTested(use: Path): boolean {
  const { node, parent } = withWrappers(use);
  const call = parent?.parent && methodCall(parent.parent.node);
  return call?.receiver === node && call.method.name === 'test';
}
