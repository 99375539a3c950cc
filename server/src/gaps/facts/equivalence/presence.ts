import { textOf, withWrappers } from '../../../syntax';
import { methodCall } from '../../mutants/calls';
import { snippet } from '../../mutants/change';
import { areAll, isNullish } from '../values/value';
import { typedValues } from '../values/value-finder';
import type { Prover } from './equivalence';

const ASKS_IF_FOUND = /^(?:[!=]==?-1|>-1|<0|>=0)$/;

/** `indexOf` and `lastIndexOf` agree on whether there is a match, which is all that `text.indexOf(a) === -1` asks. */
export const presenceOnly: Prover = (source, { mutant, path }) => {
  const { node } = path;
  const call = methodCall(node);
  const { parent, key } = withWrappers(path);
  if (mutant.operator !== 'method' || !call || !/^(?:indexOf|lastIndexOf)$/.test(call.method.name))
    return undefined;
  if (key !== 'left' || parent?.node.type !== 'BinaryExpression') return undefined;
  // A second argument is where to start, and the two search from there in opposite directions.
  const hasOneArgument =
    'arguments' in node && node.arguments.length === 1 && call.firstArgument?.type !== 'SpreadElement';
  const receiver = typedValues(source)
    .of(call.receiver)
    ?.filter((value) => !isNullish(value));
  const isBuiltIn = areAll(receiver, 'string') || areAll(receiver, 'array');
  return hasOneArgument &&
    isBuiltIn &&
    ASKS_IF_FOUND.test(parent.node.operator + textOf(source, parent.node.right))
    ? { kind: 'presence', code: snippet(source, node) }
    : undefined;
};
