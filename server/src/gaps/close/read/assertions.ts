// Recognises the assertions of `expect`, chai and `node:assert`, and finds what each looks at.
import type { Node } from '@babel/types';
import { isFunction, unwrap } from '../../../syntax';
import { nameOf, type Import } from './imports';
import { pathOf } from './names';
import { withoutAwait } from './test-file';

export interface Assertion {
  library: 'expect' | 'should' | 'assert' | 'ava';
  /** What comes before the method, such as `t.assert`. Empty for a function that is imported by name. */
  receiver: string;
  /** Such as `toBe`, `to.deep.equal` or `strictEqual`. */
  matcher: string;
  /** For an assertion on what a function throws, the call in that function. */
  subject?: Node;
  isPromise: boolean;
  expected?: Node;
}

export function assertionIn(expression: Node, imports: Import[]): Assertion | undefined {
  const outer = withoutAwait(expression);
  const expected = outer.type === 'CallExpression' ? outer.arguments[0] : undefined;
  const members: string[] = [];
  for (let node = outer; ;) {
    if (node.type === 'MemberExpression') {
      const name = nameOf(node.property);
      if (name === 'should') return chained('should', '', members, node.object, expected);
      members.unshift(name);
      node = unwrap(node.object);
    } else if (node.type === 'CallExpression') {
      const callee = pathOf(node.callee) ?? [];
      const receiver = callee.join('.');
      if (/^(?:\w+\.)?expect(?:\.soft|Async)?$/.test(receiver))
        return chained(
          'expect',
          receiver.replace(/\.soft$|Async$/, ''),
          members,
          node.arguments[0],
          expected,
        );
      if (isOfAva(callee, imports)) return ofAva(callee, node.arguments);
      if (isAssert(callee, imports)) return asserted(callee, node.arguments, imports);
      node = unwrap(node.callee);
    } else return undefined;
  }
}

/** Whether a name belongs to the runner, or to a library of assertions or mocks. */
export function isTestTool(name: string, imports: Import[]): boolean {
  const specifier = imports.find(({ local }) => local === name)?.specifier ?? '';
  return (
    /^(?:expect\w*|assert\w*|vi|jest|sinon|jasmine|spyOn|describe|it|test)$/.test(name) ||
    /^(?:node:|bun:|ava$|assert|vitest|@jest\/|chai|sinon|mocha|should)/.test(specifier)
  );
}

const OF_AVA =
  /^(?:is|not|(?:d|notD)eepEqual|like|true|false|truthy|falsy|assert|(?:r|notR)egex|(?:t|notT)hrows(?:Async)?|snapshot|pass|fail|plan)$/;

/** The parameter of a test is `t` nearly everywhere. */
function isOfAva([receiver = '', method = '', more]: string[], imports: Import[]): boolean {
  return (
    /^t{1,2}$/.test(receiver) &&
    OF_AVA.test(method) &&
    !more &&
    imports.some(({ specifier }) => specifier === 'ava')
  );
}

function ofAva([receiver = '', matcher = '']: string[], [first, expected]: Node[]): Assertion {
  const given = /^(?:pass|fail|plan)$/.test(matcher) ? undefined : first;
  const subject = given && /throws/i.test(matcher) ? callIn(given) : given;
  return { library: 'ava', receiver, matcher, subject, isPromise: matcher.endsWith('Async'), expected };
}

function isAssert(callee: string[], imports: Import[]): boolean {
  const specifier = imports.find(({ local }) => local === callee[0])?.specifier ?? '';
  return callee.slice(0, 2).includes('assert') || /^(?:node:)?assert(?:\/strict)?$/.test(specifier);
}

function chained(
  library: Assertion['library'],
  receiver: string,
  members: string[],
  given: Node | undefined,
  expected: Node | undefined,
): Assertion {
  const matcher = members.join('.');
  const isPromise = /\b(?:rejects|resolves|eventually|rejected\w*|fulfilled|toBeRe(?:solv|ject)ed\w*)\b/.test(
    matcher,
  );
  const subject = given && (isPromise || /throw/i.test(matcher)) ? callIn(given) : given;
  return { library, receiver, matcher, subject, isPromise, expected };
}

function asserted(callee: string[], [first, expected]: Node[], imports: Import[]): Assertion {
  const [name = ''] = callee;
  const imported = imports.find(({ local }) => local === name)?.imported ?? 'default';
  const isNamed = callee.length === 1 && !['default', '*', 'strict', 'assert'].includes(imported);
  const matcher = isNamed ? imported : callee.length > 1 ? (callee.at(-1) ?? '') : 'ok';
  const receiver = isNamed ? '' : callee.length > 1 ? callee.slice(0, -1).join('.') : name;
  const isPromise = /reject/i.test(matcher);
  const given = first && (isPromise || /throw/i.test(matcher)) ? callIn(first) : first;
  const subject = matcher === 'ok' && given?.type === 'BinaryExpression' ? given.left : given;
  return { library: 'assert', receiver, matcher, subject, isPromise, expected };
}

/** `f(1)` for `() => f(1)`. */
function callIn(node: Node): Node | undefined {
  if (!isFunction(node)) return node;
  if (node.body.type !== 'BlockStatement') return node.body;
  const [only, more] = node.body.body;
  return only?.type === 'ExpressionStatement' && !more ? only.expression : undefined;
}
