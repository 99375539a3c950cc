import { isFunction, spanOf, type Path } from '../../../syntax';
import { replaceWith, type Operator } from '../change';

/** Empties a function's body. */
export const body: Operator = {
  name: 'body',
  changes({ node, parent, key }, source) {
    if (!parent || key !== 'body' || !isFunction(parent.node) || mustCallSuper(parent)) return [];
    if (node.type !== 'BlockStatement') return [replaceWith(source, node, 'undefined')];
    return node.body.length > 0 ? [{ edits: [{ ...spanOf(node), text: '{}' }], label: 'body → {}' }] : [];
  },
};

/** Emptied, the constructor of `class A extends B` throws whenever it is used. */
function mustCallSuper({ node, parent }: Path): boolean {
  const owner = parent?.parent?.node;
  const extendsAnother = owner !== undefined && 'superClass' in owner && Boolean(owner.superClass);
  return node.type === 'ClassMethod' && node.kind === 'constructor' && extendsAnother;
}
