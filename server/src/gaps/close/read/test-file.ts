// The suites, hooks and tests of a test file.
import type { ArrowFunctionExpression, FunctionExpression, Node } from '@babel/types';
import { isFunction, unwrap, walk, type Path } from '../../../syntax';
import type { Module } from './modules';
import { declaredIn, pathOf, rootOf } from './names';

type Callback = ArrowFunctionExpression | FunctionExpression;

/** The file itself, or a `describe` that runs once. */
export interface Suite {
  title: string;
  /** What declares it, such as `describe`. */
  keyword: string;
  parent?: Suite;
  statements: Node[];
  before: Node[];
  after: Node[];
}

export interface Test {
  /** Absent where it is computed. */
  title?: string;
  keyword: string;
  callback: Callback;
  suite: Suite;
  /** The suite's statement that declares it, perhaps in a loop. */
  statement: Node;
  /** The names that only that statement has, such as the row of a table. */
  bound: Set<string>;
  /** It ends by calling its parameter. */
  takesDone: boolean;
  /** Its parameter, if that is the runner's context. */
  context?: Node;
}

const SUITE = /^(?:describe|context|suite)(?:\.(?:sequential|only))?$/;
const TEST = /^(?:it|test|specify)$/;
const NOT_RUN = /\b(?:skip|todo|fails|failing|macro|(?:before|after)(?:Each|All)?)\b/;
const DONE = /^(?:done|cb|callback|next)$/;

export function readTests(module: Module): { suites: Suite[]; tests: Test[] } {
  const suites: Suite[] = [
    { title: '', keyword: '', statements: module.program.body, before: [], after: [] },
  ];
  const tests: Test[] = [];
  const read = (suite: Suite): void => {
    for (const statement of suite.statements) {
      const call = statement.type === 'ExpressionStatement' ? withoutAwait(statement.expression) : undefined;
      const args = call?.type === 'CallExpression' ? call.arguments : [];
      const name = (call?.type === 'CallExpression' && pathOf(call.callee)?.join('.')) || '';
      const callback = args.find(isCallback);
      if (SUITE.test(name) && callback?.body.type === 'BlockStatement') {
        const [keyword = ''] = name.split('.');
        const title = titleOf(args[0]) ?? (args[0] && rootOf(args[0])) ?? '';
        const inner = {
          title,
          keyword,
          parent: suite,
          statements: callback.body.body,
          before: [],
          after: [],
        };
        suites.push(inner);
        read(inner);
      } else if (name === 'beforeEach' || name === 'afterEach') {
        const hook = callback ?? args[0];
        if (hook && !takesDone(hook)) suite[name === 'beforeEach' ? 'before' : 'after'].push(hook);
      } else tests.push(...testsIn(module, statement, suite));
    }
  };
  suites.slice(0, 1).forEach(read);
  return { suites, tests };
}

/** From the file itself down to this one. */
export function suitesDownTo(suite: Suite): Suite[] {
  return suite.parent ? [...suitesDownTo(suite.parent), suite] : [suite];
}

function testsIn({ text }: Module, statement: Node, suite: Suite): Test[] {
  const tests: Test[] = [];
  walk(statement, (path) => {
    const { node } = path;
    if (node.type !== 'CallExpression') return true;
    const keyword = rootOf(node.callee) ?? '';
    const head = text.slice(node.callee.start ?? 0, node.callee.end ?? 0).replace(/[(`][^]*/, '');
    if (NOT_RUN.test(head)) return false;
    const callback = node.arguments.find(isCallback);
    if (!TEST.test(keyword) || !callback) return true;
    const isTable = /\.(?:each|for)$/.test(head);
    const hasDone = takesDone(callback);
    tests.push({
      title: isTable ? undefined : titleOf(node.arguments[0]),
      keyword,
      callback,
      suite,
      statement,
      bound: new Set([...boundAround(path), ...(isTable ? callback.params.flatMap(declaredIn) : [])]),
      takesDone: hasDone,
      context: isTable || hasDone ? undefined : callback.params[0],
    });
    return false;
  });
  return tests;
}

function boundAround({ parent }: Path): string[] {
  if (!parent) return [];
  const { node } = parent;
  const declarations: (Node | null | undefined)[] = isFunction(node)
    ? node.params
    : node.type === 'BlockStatement'
      ? node.body
      : node.type === 'ForStatement'
        ? [node.init]
        : node.type === 'ForOfStatement' || node.type === 'ForInStatement'
          ? [node.left]
          : [];
  return [...declarations.flatMap(declaredIn), ...boundAround(parent)];
}

function isCallback(node: Node): node is Callback {
  return node.type === 'ArrowFunctionExpression' || node.type === 'FunctionExpression';
}

function takesDone(callback: Node): boolean {
  return isCallback(callback) && callback.params.flatMap(declaredIn).some((name) => DONE.test(name));
}

function titleOf(node: Node | undefined): string | undefined {
  if (node?.type === 'TemplateLiteral' && node.expressions.length === 0) return node.quasis[0]?.value.cooked;
  return node?.type === 'StringLiteral' ? node.value : undefined;
}

export function withoutAwait(expression: Node): Node {
  const node = unwrap(expression);
  return node.type === 'AwaitExpression' ? unwrap(node.argument) : node;
}
