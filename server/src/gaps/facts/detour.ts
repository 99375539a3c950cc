import type { Path } from '../../syntax';
import { exitsEarly } from './same-code';

/** A condition whose other outcome often leads to the same result: that of an early exit, or of a loop. */
export type Detour = 'early-exit' | 'loop-end';

/** For a mutant anywhere in such a condition. */
export function detourOf(path: Path): Detour | undefined {
  let at = path;
  while (at.parent && at.key !== 'test' && at.parent.node.type.endsWith('Expression')) at = at.parent;
  const owner = at.key === 'test' ? at.parent?.node : undefined;
  if (owner?.type === 'ForStatement' || owner?.type === 'WhileStatement') return 'loop-end';
  if (!owner || !exitsEarly(owner)) return undefined;
  const [only, more] =
    owner.consequent.type === 'BlockStatement' ? owner.consequent.body : [owner.consequent];
  return !more && (only?.type === 'ContinueStatement' || (only?.type === 'ReturnStatement' && only.argument))
    ? 'early-exit'
    : undefined;
}
