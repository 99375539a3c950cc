// From a type as it is written to the values that the search may try for it.
import type { Node, TSEnumDeclaration } from '@babel/types';
import { unwrap } from '../../../syntax';
import type { Field, Shape, Value } from '../../probe/core/search/protocol';
import { UNDEFINED } from '../../probe/core/search/values';
import { nameOf } from './imports';
import type { Module, Modules } from './modules';
import { keyName } from './names';

export const UNKNOWN: Shape = { kind: 'unknown' };
const MAX_DEPTH = 7;

const one = (value: Value): Shape => ({ kind: 'one', value });
const dateAt = (day: string): Shape => one({ kind: 'new', name: 'Date', args: [`${day}T12:00:00.000Z`] });

const KEYWORDS: Record<string, Shape | undefined> = {
  TSStringKeyword: { kind: 'string' },
  TSNumberKeyword: { kind: 'number' },
  TSBooleanKeyword: { kind: 'boolean' },
  TSAnyKeyword: { kind: 'any' },
  TSUnknownKeyword: { kind: 'any' },
  TSObjectKeyword: { kind: 'object', fields: [], rest: { kind: 'any' } },
  TSNullKeyword: one(null),
  TSUndefinedKeyword: one(UNDEFINED),
  TSVoidKeyword: one(UNDEFINED),
};

const BUILT_INS = new Map<string, Shape>([
  ['Date', { kind: 'union', options: ['2024-01-15', '2024-02-29', '2025-06-30'].map(dateAt) }],
  ['RegExp', one({ kind: 'regexp', source: 'foo', flags: '' })],
  ['URL', one({ kind: 'new', name: 'URL', args: ['https://example.com/foo'] })],
  ['Error', one({ kind: 'new', name: 'Error', args: ['failed'] })],
]);

/** Where a type is written, and what the type parameters stand for there. */
export interface TypeScope {
  modules: Modules;
  module: Module;
  parameters: Map<string, Shape>;
  depth: number;
}

export function shapeOfType(type: Node | null | undefined, outer: TypeScope): Shape {
  if (!type || outer.depth > MAX_DEPTH) return UNKNOWN;
  const inner = (node: Node | null | undefined): Shape => shapeOfType(node, outer);
  switch (type.type) {
    case 'TSTypeAnnotation':
    case 'TSParenthesizedType':
      return inner(type.typeAnnotation);
    case 'TSTypeOperator':
      return type.operator === 'readonly' ? inner(type.typeAnnotation) : UNKNOWN;
    case 'TSLiteralType':
      return shapeOfLiteral(type.literal);
    case 'TSUnionType':
      return { kind: 'union', options: type.types.map(inner).flatMap(optionsOf) };
    case 'TSIntersectionType':
      return merged(type.types.map(inner));
    case 'TSArrayType':
      return { kind: 'array', item: inner(type.elementType) };
    case 'TSTupleType':
      return {
        kind: 'tuple',
        items: type.elementTypes.map((own) => ({
          name: '',
          shape: inner(own.type === 'TSNamedTupleMember' ? own.elementType : own),
          isOptional: false,
        })),
      };
    case 'TSTypeLiteral':
      return objectOf(type.members, outer);
    case 'TSFunctionType':
      return functionReturning(type.typeAnnotation, outer);
    case 'TSTypeReference':
      return shapeOfName(nameOf(type.typeName), type.typeParameters?.params.map(inner) ?? [], outer);
    default:
      return KEYWORDS[type.type] ?? UNKNOWN;
  }
}

export function shapeOfName(name: string, given: Shape[], outer: TypeScope): Shape {
  const parameter = outer.parameters.get(name);
  if (parameter) return parameter;
  const { module = outer.module, node } = outer.modules.lookUp(outer.module, name, true) ?? {};
  if (!node) return shapeOfBuiltIn(name, given);
  if (node.type === 'TSEnumDeclaration') return shapeOfEnum(node, module.file);
  if (node.type !== 'TSTypeAliasDeclaration' && node.type !== 'TSInterfaceDeclaration') return UNKNOWN;
  const scope = withTypeParameters(node, given, {
    ...outer,
    module,
    parameters: new Map(),
    depth: outer.depth + 2,
  });
  if (node.type === 'TSTypeAliasDeclaration') return shapeOfType(node.typeAnnotation, scope);
  const inherited = (node.extends ?? []).map((base) =>
    shapeOfName(
      nameOf(base.expression),
      base.typeParameters?.params.map((own) => shapeOfType(own, scope)) ?? [],
      scope,
    ),
  );
  return merged([objectOf(node.body.body, scope), ...inherited]);
}

/** Without the members whose value is computed. */
function shapeOfEnum({ id, members }: TSEnumDeclaration, file: string): Shape {
  let next: Shape = one(0);
  const options = members.flatMap((own): Shape | [] => {
    const shape = own.initializer ? shapeOfLiteral(own.initializer) : next;
    next = shape.kind === 'one' && typeof shape.value === 'number' ? one(shape.value + 1) : UNKNOWN;
    return shape.kind === 'one' && own.id.type === 'Identifier'
      ? { ...shape, member: { file, name: id.name, key: own.id.name } }
      : [];
  });
  return options.length > 0 ? { kind: 'union', options } : UNKNOWN;
}

/** One that is not given stands for its constraint. */
export function withTypeParameters(declaration: Node, given: Shape[], outer: TypeScope): TypeScope {
  const list = 'typeParameters' in declaration ? declaration.typeParameters : undefined;
  const scope = { ...outer, parameters: new Map(outer.parameters) };
  for (const [at, own] of (list?.type === 'TSTypeParameterDeclaration' ? list.params : []).entries()) {
    const bound = own.constraint ?? own.default;
    scope.parameters.set(own.name, given[at] ?? (bound ? shapeOfType(bound, scope) : { kind: 'any' }));
  }
  return scope;
}

function shapeOfBuiltIn(name: string, [first = UNKNOWN, second = UNKNOWN]: Shape[]): Shape {
  const withFields = (change: (fields: Field[]) => Field[]): Shape =>
    first.kind === 'object' ? { ...first, fields: change(first.fields) } : UNKNOWN;
  const keysOf = (shape: Shape): string[] =>
    optionsOf(shape).flatMap((own) => (own.kind === 'one' && typeof own.value === 'string' ? own.value : []));
  switch (name) {
    case 'Array':
    case 'ReadonlyArray':
    case 'Iterable':
      return { kind: 'array', item: first };
    case 'Readonly':
    case 'NonNullable':
      return first;
    case 'Partial':
    case 'Required':
      return withFields((fields) => fields.map((own) => ({ ...own, isOptional: name === 'Partial' })));
    case 'Pick':
    case 'Omit':
      return withFields((fields) =>
        fields.filter((own) => keysOf(second).includes(own.name) === (name === 'Pick')),
      );
    case 'Record':
      if (first.kind === 'string') return { kind: 'object', fields: [], rest: second };
      return keysOf(first).length > 0
        ? {
            kind: 'object',
            fields: keysOf(first).map((key) => ({ name: key, shape: second, isOptional: false })),
          }
        : UNKNOWN;
    default:
      return BUILT_INS.get(name) ?? UNKNOWN;
  }
}

export function shapeOfLiteral(expression: Node): Shape {
  const node = unwrap(expression);
  if (node.type === 'StringLiteral' || node.type === 'NumericLiteral' || node.type === 'BooleanLiteral')
    return one(node.value);
  return node.type === 'UnaryExpression' && node.operator === '-' && node.argument.type === 'NumericLiteral'
    ? one(-node.argument.value)
    : UNKNOWN;
}

function optionsOf(shape: Shape): Shape[] {
  return shape.kind === 'union' ? shape.options : [shape];
}

function objectOf(members: Node[], outer: TypeScope): Shape {
  const scope = { ...outer, depth: outer.depth + 1 };
  if (members.some(({ type }) => /^TS(?:Call|Construct)Signature/.test(type))) return UNKNOWN;
  const fields = members.flatMap((member): Field | [] => {
    const name = keyName(member);
    if (name === undefined || (member.type !== 'TSPropertySignature' && member.type !== 'TSMethodSignature'))
      return [];
    const read = member.type === 'TSMethodSignature' ? functionReturning : shapeOfType;
    return { name, shape: read(member.typeAnnotation, scope), isOptional: member.optional === true };
  });
  const index = members.find((member) => member.type === 'TSIndexSignature');
  return { kind: 'object', fields, rest: index && shapeOfType(index.typeAnnotation, scope) };
}

function functionReturning(annotation: Node | null | undefined, scope: TypeScope): Shape {
  const type = annotation?.type === 'TSTypeAnnotation' ? annotation.typeAnnotation : undefined;
  const isAsync = type?.type === 'TSTypeReference' && nameOf(type.typeName) === 'Promise';
  const result = isAsync ? type.typeParameters?.params[0] : type;
  return {
    kind: 'function',
    isAsync,
    returns: result?.type === 'TSTypePredicate' ? { kind: 'boolean' } : shapeOfType(result, scope),
  };
}

/** A brand, such as `string & Tag`, takes no literal, so it is unknown. */
function merged(shapes: Shape[]): Shape {
  const objects = shapes.filter((shape) => shape.kind === 'object');
  if (objects.length < shapes.length) return UNKNOWN;
  const all = objects.flatMap(({ fields }) => fields);
  const fields = all.filter((own, at) => all.findIndex(({ name }) => name === own.name) === at);
  return { kind: 'object', fields, rest: objects.find(({ rest }) => rest)?.rest };
}
