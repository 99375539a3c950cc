import { textOf, type ParsedSource, type Path } from '../../../syntax';
import { isCall } from '../calls';
import { replaceWith, type Operator } from '../change';

const TAKES_DEPENDENCIES = /^(?:React\.)?use(?:Callback|Memo|(?:Layout|Insertion)?Effect|ImperativeHandle)$/;

export const array: Operator = {
  name: 'array',
  changes(path, source) {
    const { node } = path;
    if (node.type !== 'ArrayExpression') return [];
    if (node.elements.length > 0) return [replaceWith(source, node, '[]')];
    return isDependencyList(path, source) ? [] : [replaceWith(source, node, '["mutant"]')];
  },
};

/** React only asks whether the list changed between renders, and a constant never does. */
function isDependencyList({ parent }: Path, source: ParsedSource): boolean {
  const user = parent?.node;
  return user !== undefined && isCall(user) && TAKES_DEPENDENCIES.test(textOf(source, user.callee));
}
