// What a test can call of a module: its exported functions, and the public methods of its classes and objects.
import type { ClassDeclaration, ClassExpression, Node } from '@babel/types';
import { isFunction, unwrap } from '../../../syntax';
import type { Shape } from '../../probe/core/search/protocol';
import { nameOf } from './imports';
import type { Declared, Module, Modules } from './modules';
import { keyName, some } from './names';
import { parametersOf } from './parameters';
import { withTypeParameters } from './shapes';

export interface Callable {
  /** Where its code is. */
  file: string;
  start: number;
  /** The export's name, and then that of the member, if it is one. */
  path: string[];
  /** For a default export, what its module calls it. */
  localName: string;
  kind: 'function' | 'constructor' | 'method' | 'getter';
  parameters: Shape;
  isAsync: boolean;
  returnsValue: boolean;
}

export function callablesOf(modules: Modules, module: Module): Callable[] {
  return modules.exportNames(module).flatMap((name) => {
    const declared = modules.exportOf(module, name);
    return declared?.module === module ? callablesIn(modules, declared, name) : [];
  });
}

export function callablesIn(
  modules: Modules,
  { module, node: declaration }: Declared,
  name: string,
): Callable[] {
  const node = valueOf(declaration);
  const localName = 'id' in declaration && declaration.id ? nameOf(declaration.id) : '';
  const scope = withTypeParameters(node, [], { modules, module, parameters: new Map(), depth: 0 });
  const callable = (own: Node, kind: Callable['kind'], member?: string): Callable => ({
    file: module.file,
    start: own.start ?? 0,
    path: member === undefined ? [name] : [name, member],
    localName,
    kind,
    parameters: own === node && !isFunction(own) ? { kind: 'tuple', items: [] } : parametersOf(own, scope),
    isAsync: isFunction(own) && own.async === true,
    returnsValue: isFunction(own) && returnsValue(own.body),
  });
  if (isFunction(node)) return [callable(node, 'function')];
  if (node.type === 'ObjectExpression')
    return node.properties.flatMap((own) => {
      const [member, value] = [keyName(own), valueOf(own)];
      return member !== undefined && isFunction(value) ? callable(value, 'function', member) : [];
    });
  if (!isClass(node)) return [];
  const members = node.body.body.filter((own) => keyName(own) !== undefined && isFunction(valueOf(own)));
  const constructor = members.find((own) => keyName(own) === 'constructor');
  const canBuild = !('abstract' in node && node.abstract) && !(constructor && isHidden(constructor));
  return [
    ...(canBuild ? [callable(constructor ?? node, 'constructor')] : []),
    ...members.flatMap((own) => {
      const accessor = 'kind' in own ? own.kind : 'method';
      const isStatic = 'static' in own && own.static;
      if (own === constructor || isHidden(own) || accessor === 'set' || (isStatic && accessor === 'get'))
        return [];
      return callable(
        valueOf(own),
        isStatic ? 'function' : accessor === 'get' ? 'getter' : 'method',
        keyName(own),
      );
    }),
  ];
}

export function isClass(node: Node): node is ClassDeclaration | ClassExpression {
  return node.type === 'ClassDeclaration' || node.type === 'ClassExpression';
}

export function isHidden(member: Node): boolean {
  const accessibility = ('accessibility' in member ? member.accessibility : undefined) ?? 'public';
  return accessibility !== 'public' || (keyName(member) ?? '').startsWith('_');
}

/** `memoize(function)` is taken to be called as its function is. */
function valueOf(node: Node): Node {
  const isProperty = node.type === 'ObjectProperty' || node.type === 'ClassProperty';
  const value = unwrap(
    (node.type === 'VariableDeclarator' ? node.init : isProperty ? node.value : node) ?? node,
  );
  const [wrapped] = value.type === 'CallExpression' ? value.arguments : [];
  return wrapped && isFunction(wrapped) ? wrapped : value;
}

function returnsValue(body: Node): boolean {
  return (
    body.type !== 'BlockStatement' ||
    some(
      body,
      (node) => node.type === 'ReturnStatement' && !!node.argument && node.argument.type !== 'ThisExpression',
    )
  );
}
