// Makes a template of a test: its statements are the steps, and its literal data the holes.
import type { Node } from '@babel/types';
import { isFunction, nameNodeOf, spanOf, textOf, unwrap, walk, type Path } from '../../../syntax';
import type { Field, Hole, Step } from '../../probe/core/search/protocol';
import { assertionIn } from '../read/assertions';
import { nameOf } from '../read/imports';
import type { Module } from '../read/modules';
import { declaredIn, hasCast, isType, keyName, pathOf, some, valuesIn } from '../read/names';
import { UNKNOWN } from '../read/shapes';
import { suitesDownTo, withoutAwait, type Test } from '../read/test-file';
import { indentAt, scopeOf, slotAfter, slotOutside, type TestFileLayout } from './slots';
import { spiesFor } from './spies';
import type { TestTemplate } from './template';

const MAX_STEPS = 24;

/** The parameter that an argument of this call is for, if that is known. */
export type ParameterFinder = (callee: Node, index: number) => Field | undefined;

interface Piece {
  kind: Step['kind'];
  node: Node;
  isPromise?: boolean;
}

export function templateOfTest(
  layout: TestFileLayout,
  test: Test,
  parameterOf: ParameterFinder,
  spyOn: string | undefined,
): Omit<TestTemplate, 'id'> | undefined {
  const { module } = layout;
  const { body } = test.callback;
  if (test.takesDone) return undefined;
  const statements = body.type === 'BlockStatement' ? body.body : [body];
  const locals = new Set([...statements.flatMap(declaredIn), ...declaredIn(test.context)]);
  const constants = new Set(
    suitesDownTo(test.suite)
      .flatMap((suite) => suite.statements)
      .flatMap((own) => (own.type === 'VariableDeclaration' && own.kind === 'const' ? declaredIn(own) : [])),
  );
  const template: Pick<TestTemplate, 'steps' | 'holes' | 'code' | 'asWritten'> = {
    steps: [],
    holes: [],
    code: [],
    asWritten: [],
  };
  const { steps } = template;
  for (const { name, code } of spiesFor(layout, test.suite, spyOn)) {
    steps.push({ kind: 'declaration', declares: [name], needs: [] });
    template.code.push([code]);
  }
  const spies = steps.length;
  const unusable = new Set(test.bound);
  for (const statement of statements) {
    const piece = steps.length < MAX_STEPS ? pieceOf(module, statement) : undefined;
    const holes = piece ? holesIn(piece.node, { locals, constants, bound: test.bound }) : [];
    const uses = [...(piece ? valuesIn(piece.node, (node) => holes.some((hole) => hole.node === node)) : [])];
    const declares = [...declaredIn(statement), ...assignedBy(statement)];
    const isFit = piece && !hasCast(piece.node) && !some(piece.node, isTextOfSeveralLines);
    if (!isFit || uses.some((name) => unusable.has(name))) {
      for (const name of declares) unusable.add(name);
      continue;
    }
    const code: (string | number)[] = piece.isPromise ? ['await '] : [];
    const outdent = outdenter(module, statement);
    let { start } = spanOf(piece.node);
    for (const path of holes) {
      code.push(outdent(module.text.slice(start, spanOf(path.node).start)), template.holes.length);
      start = spanOf(path.node).end;
      const needsValue = [...valuesIn(path.node)].some((name) => test.bound.has(name));
      template.holes.push({ step: steps.length, needsValue, ...purposeOf(path, parameterOf) });
      template.asWritten.push(outdent(textOf(module, path.node)));
    }
    template.code.push([...code, outdent(module.text.slice(start, spanOf(piece.node).end))]);
    const needs = [...steps.keys()].filter((at) => steps[at]?.declares.some((name) => uses.includes(name)));
    steps.push({ kind: piece.kind, declares, needs });
  }
  if (steps.length === spies) return undefined;
  return {
    ...template,
    ...scopeOf(layout, test.suite),
    origin: 'test',
    imports: [],
    context: test.context && { code: textOf(module, test.context), names: declaredIn(test.context) },
    slot: slotAfter(module, test.statement, test.suite),
    outerSlot: slotOutside(module, test.suite, template.code.flat().join(' ') + template.asWritten.join(' ')),
  };
}

/** An assertion gives way to its subject. A statement with assertions inside it is left out. */
function pieceOf({ imports }: Module, statement: Node): Piece | undefined {
  const asserts = (root: Node): boolean =>
    some(root, (node) => node.type === 'CallExpression' && assertionIn(node, imports) !== undefined);
  const expression =
    statement.type === 'ExpressionStatement'
      ? statement.expression
      : statement.type === 'ReturnStatement'
        ? statement.argument
        : statement.type.endsWith('Expression')
          ? statement
          : undefined;
  const assertion = expression && assertionIn(expression, imports);
  if (assertion) {
    const { subject } = assertion;
    const isPromise = assertion.isPromise && subject?.type !== 'AwaitExpression';
    return subject && !asserts(subject) ? { kind: 'query', node: subject, isPromise } : undefined;
  }
  if (asserts(statement) || some(statement, isTypeTest) || statement.type === 'ReturnStatement')
    return undefined;
  if (expression)
    return withoutAwait(expression).type === 'CallExpression'
      ? { kind: 'action', node: expression }
      : { kind: 'statement', node: statement };
  if (statement.type === 'VariableDeclaration' && statement.kind.includes('using')) return undefined;
  if (statement.type.startsWith('TS') && statement.type !== 'TSEnumDeclaration') return undefined;
  return { kind: declaredIn(statement).length > 0 ? 'declaration' : 'statement', node: statement };
}

/** Later steps need `shared = …` as they would a declaration, or they would get what another test has left there. */
function assignedBy(statement: Node): string[] {
  const expression = statement.type === 'ExpressionStatement' ? statement.expression : undefined;
  return expression?.type === 'AssignmentExpression' && expression.operator === '='
    ? declaredIn(expression.left)
    : [];
}

function isTypeTest(node: Node): boolean {
  return node.type === 'Identifier' && /^(?:expectTypeOf|assertType|expectType)$/.test(node.name);
}

interface Scope {
  locals: Set<string>;
  /** Those of the suites. */
  constants: Set<string>;
  bound: Set<string>;
}

const DATA =
  /^(?:(?:String|Numeric|Boolean|Null|BigInt|RegExp|Template)Literal|TemplateElement|(?:Array|Object|Unary|Binary|Member|Parenthesized)Expression|ObjectProperty|SpreadElement|Identifier)$/;

function holesIn(root: Node, { locals, constants, bound }: Scope): Path[] {
  const holes: Path[] = [];
  walk(root, (path) => {
    const { node, key } = path;
    if (isType(path) || key === 'id' || key === 'params' || isAboutModules(node)) return false;
    if (takesAnyValue(path) && isDateFromText(node)) {
      holes.push(path);
      return false;
    }
    if (!takesAnyValue(path) || some(node, ({ type }) => !DATA.test(type))) return true;
    const names = [...valuesIn(node)].filter((name) => name !== 'undefined');
    const isOuter =
      !isInFunction(path) &&
      names.every((name) => !locals.has(name) && (constants.has(name) || bound.has(name)));
    // An object that names a class or a function cannot be varied as a whole, but the data in it can.
    const isWhole =
      pathOf(node) !== undefined ||
      node.type !== 'ObjectExpression' ||
      some(node, ({ type }) => type === 'SpreadElement');
    const isHole = names.length === 0 || (isOuter && (isWhole || names.some((name) => bound.has(name))));
    if (isHole) holes.push(path);
    return !isHole;
  });
  return holes;
}

/** It is varied as a date, where a change to its text would make none. */
function isDateFromText(node: Node): boolean {
  return (
    node.type === 'NewExpression' &&
    nameOf(node.callee) === 'Date' &&
    node.arguments[0]?.type === 'StringLiteral'
  );
}

function takesAnyValue({ node, key, parent }: Path): boolean {
  if (!parent || node.type === 'SpreadElement') return false;
  const { node: outer } = parent;
  if (outer.type === 'ObjectProperty') return key === 'value' && !outer.shorthand;
  return (
    ['arguments', 'elements', 'init'].includes(key) ||
    (key === 'right' && outer.type === 'AssignmentExpression') ||
    (key === 'body' && outer.type === 'ArrowFunctionExpression') ||
    outer.type === 'ReturnStatement'
  );
}

function isInFunction({ parent }: Path): boolean {
  return parent !== undefined && (isFunction(parent.node) || isInFunction(parent));
}

/** Its arguments name a module or a method. */
function isAboutModules(node: Node): boolean {
  const name = node.type === 'CallExpression' ? pathOf(node.callee)?.at(-1) : undefined;
  return /^(?:require\w*|import\w*|spyOn|stub|method|(?:do)?[mM]ock)$/.test(name ?? '');
}

function purposeOf({ node, key, parent }: Path, parameterOf: ParameterFinder): Pick<Hole, 'name' | 'shape'> {
  const outer = parent && unwrap(parent.node);
  const isArgument =
    key === 'arguments' && (outer?.type === 'CallExpression' || outer?.type === 'NewExpression');
  const parameter =
    isArgument &&
    parameterOf(
      outer.callee,
      outer.arguments.findIndex((own) => own === node),
    );
  if (parameter) return { name: parameter.name, shape: parameter.shape };
  if (isArgument) return { name: roleIn(outer.callee, parent), shape: UNKNOWN };
  const name = outer?.type === 'VariableDeclarator' ? declaredIn(outer.id)[0] : outer && keyName(outer);
  return { name: name ?? '', shape: UNKNOWN };
}

/** `load returns` for the argument of `load.mockReturnValue`, and `load gets` for one of `load`. */
function roleIn(callee: Node, call: Path | undefined): string {
  const names = pathOf(callee) ?? (callee.type === 'MemberExpression' ? [nameOf(callee.property)] : []);
  const name = names.at(-1) ?? '';
  if (!/^(?:mock(?:Return|Resolved)Value(?:Once)?|returns|resolves)$/.test(name))
    return name && `${name} gets`;
  let holder = call;
  while (holder && /^(?:Call|Member)Expression$/.test(holder.node.type)) holder = holder.parent;
  const mock = names.length > 1 ? names.at(-2) : holder && nameNodeOf(holder.node);
  return `${(typeof mock === 'string' ? mock : mock && pathOf(mock)?.at(-1)) ?? 'the mock'} returns`;
}

/** Returns a function that takes a statement's own indentation off its lines, so that it can go in at any depth. */
function outdenter({ text }: Module, statement: Node): (code: string) => string {
  const indent = indentAt(text, spanOf(statement).start);
  return (code) => code.replaceAll('\r\n', '\n').replaceAll(`\n${indent}`, '\n');
}

/** Indenting it would change its value. */
function isTextOfSeveralLines(node: Node): boolean {
  return node.type === 'TemplateElement' && node.value.raw.includes('\n');
}
