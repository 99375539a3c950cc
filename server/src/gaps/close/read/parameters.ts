// The arguments that a function takes: by its types, or where it has none, by how it uses them.
import type { Node } from '@babel/types';
import { isFunction, unwrap, walk, type Path } from '../../../syntax';
import type { Field, Shape } from '../../probe/core/search/protocol';
import { nameOf } from './imports';
import { keyName, pathOf } from './names';
import { shapeOfType, UNKNOWN, withTypeParameters, type TypeScope } from './shapes';

const STRING_METHODS =
  /^(?:trim(?:Start|End)?|to(?:Upper|Lower)Case|startsWith|endsWith|split|replace(?:All)?|char(?:Code)?At|pad(?:Start|End)|match|substring)$/;
const ARRAY_METHODS = /^(?:map|filter|reduce|forEach|some|every|find\w*|join|push|sort|flatMap)$/;

export function parametersOf(node: Node, outer: TypeScope): Shape {
  if (!isFunction(node)) return { kind: 'tuple', items: [], rest: UNKNOWN };
  const scope = withTypeParameters(node, [], outer);
  const fields = node.params
    .map((own) => fieldOf(own.type === 'TSParameterProperty' ? own.parameter : own, node.body, scope))
    .filter(({ name }) => name !== 'this');
  const rest = node.params.at(-1)?.type === 'RestElement' ? fields.pop()?.shape : undefined;
  return { kind: 'tuple', items: fields, rest: rest && (rest.kind === 'array' ? rest.item : UNKNOWN) };
}

function fieldOf(parameter: Node, body: Node, scope: TypeScope): Field {
  const fallback = parameter.type === 'AssignmentPattern' ? parameter : undefined;
  const node = fallback?.left ?? parameter;
  const name = nameOf(node.type === 'RestElement' ? node.argument : node);
  const type = 'typeAnnotation' in node ? node.typeAnnotation : undefined;
  const isOptional = fallback !== undefined || ('optional' in node && node.optional === true);
  if (type) return { name, isOptional, shape: shapeOfType(type, scope) };
  if (node.type === 'ObjectPattern') {
    const fields = node.properties.flatMap((own) =>
      own.type === 'ObjectProperty' ? { ...fieldOf(own.value, body, scope), name: keyName(own) ?? '' } : [],
    );
    return { name, isOptional, shape: { kind: 'object', fields } };
  }
  return {
    name,
    isOptional,
    shape: (fallback && kindOfLiteral(fallback.right)) ?? shapeByUse([name], body, isOptional),
  };
}

function kindOfLiteral(expression: Node): Shape | undefined {
  const { type } = unwrap(expression);
  if (type === 'StringLiteral' || type === 'TemplateLiteral') return { kind: 'string' };
  if (type === 'NumericLiteral') return { kind: 'number' };
  return type === 'BooleanLiteral' ? { kind: 'boolean' } : undefined;
}

function shapeByUse(names: string[], body: Node, hasOptionalFields: boolean): Shape {
  const uses: Path[] = [];
  walk(body, (path) => {
    if (path.key !== 'property' && pathOf(path.node)?.join('.') === names.join('.')) uses.push(path);
  });
  const [shown] = uses.flatMap((use) => shapeShownBy(use) ?? []);
  if (shown) return shown;
  const members = uses.flatMap(({ key, parent }) =>
    key === 'object' && parent ? (pathOf(parent.node)?.at(-1) ?? []) : [],
  );
  const isCalled = uses.some(({ key, parent }) => key === 'callee' || parent?.key === 'callee');
  if (isCalled || members.includes('length')) return UNKNOWN;
  if (members.length === 0) return uses.length > 0 && uses.every(isTested) ? { kind: 'boolean' } : UNKNOWN;
  const fields = [...new Set(members)].map((name) => {
    const shape = shapeByUse([...names, name], body, hasOptionalFields);
    return {
      name,
      shape,
      isOptional: hasOptionalFields || shape.kind === 'boolean' || shape.kind === 'unknown',
    };
  });
  return { kind: 'object', fields };
}

function shapeShownBy({ key, parent }: Path): Shape | undefined {
  const node = parent?.node;
  if (node?.type === 'MemberExpression' && key === 'object') {
    const method = nameOf(node.property);
    if (ARRAY_METHODS.test(method)) return { kind: 'array', item: UNKNOWN };
    return STRING_METHODS.test(method)
      ? { kind: 'string' }
      : method === 'toFixed'
        ? { kind: 'number' }
        : undefined;
  }
  if (node?.type === 'CallExpression' && pathOf(node.callee)?.[0] === 'Math') return { kind: 'number' };
  if (node?.type === 'SwitchStatement') return kindOfLiteral(node.cases[0]?.test ?? node);
  if (node?.type === 'TemplateLiteral') return { kind: 'string' };
  if (node?.type !== 'BinaryExpression') return undefined;
  return /^[-*/%<>]/.test(node.operator)
    ? { kind: 'number' }
    : kindOfLiteral(key === 'left' ? node.right : node.left);
}

function isTested({ key, parent }: Path): boolean {
  if (key === 'test' || (parent?.node.type === 'UnaryExpression' && parent.node.operator === '!'))
    return true;
  return parent?.node.type === 'LogicalExpression' && isTested(parent);
}
