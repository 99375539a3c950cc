// How a test file is written, so that a new test looks like the others.
import type { Node } from '@babel/types';
import { groupBy } from '../../../group-by';
import { textOf, walk } from '../../../syntax';
import type { Capabilities } from '../../runners/runner';
import { assertionIn, type Assertion } from './assertions';
import type { Module } from './modules';
import type { Test } from './test-file';

export interface Style {
  quote: string;
  semicolon: string;
  indent: string;
  newline: string;
  width: number;
  /** `it` or `test`. */
  keyword: string;
  usesFunctionKeyword: boolean;
  /** Titles start with "should". */
  saysShould: boolean;
  assertions: AssertionStyle;
}

export interface AssertionStyle {
  library: 'jest' | 'jasmine' | 'ava' | 'chai-expect' | 'chai-should' | 'chai-assert' | 'node';
  receiver: string;
  /** The matchers for a primitive, and for anything else. */
  equal: string;
  deepEqual: string;
}

export type RunnerStyle = Pick<Capabilities, 'hasExpect' | 'dialect'>;

const MIN_WIDTH = 80;
const MAX_WIDTH = 120;

export function styleOf(module: Module, tests: Test[], runner: RunnerStyle): Style {
  const quotes: string[] = [];
  const semicolons: boolean[] = [];
  const assertions: Assertion[] = [];
  const noteAssertion = (node: Node): void => {
    const assertion = assertionIn(node, module.imports);
    if (assertion) assertions.push(assertion);
  };
  walk(module.program, ({ node, key }) => {
    if (node.type === 'StringLiteral') quotes.push(textOf(module, node).charAt(0));
    if (key === 'body' && node.type.endsWith('Expression')) noteAssertion(node);
    if (node.type !== 'ExpressionStatement') return;
    semicolons.push(textOf(module, node).endsWith(';'));
    noteAssertion(node.expression);
  });
  const lengths = module.text.split('\n').map(({ length }) => length);
  const titles = tests.flatMap(({ title }) => title ?? []);
  return {
    quote: mostCommon(quotes) ?? "'",
    semicolon: (mostCommon(semicolons) ?? true) ? ';' : '',
    indent: /[{[(]\r?\n(?:\r?\n)*([ \t]+)[^\s*]/.exec(module.text)?.[1] ?? '  ',
    newline: module.text.includes('\r\n') ? '\r\n' : '\n',
    width: Math.min(
      lengths.reduce((a, b) => Math.max(a, b), MIN_WIDTH),
      MAX_WIDTH,
    ),
    keyword: mostCommon(tests.map(({ keyword }) => keyword)) ?? 'test',
    usesFunctionKeyword: mostCommon(tests.map(({ callback }) => callback.type)) === 'FunctionExpression',
    saysShould: mostCommon(titles.map((title) => /^should\b/i.test(title))) ?? false,
    assertions: assertionStyleOf(module, assertions, runner),
  };
}

function assertionStyleOf(
  module: Module,
  all: Assertion[],
  { hasExpect, dialect }: RunnerStyle,
): AssertionStyle {
  const ownExpect = dialect === 'jasmine' ? dialect : 'jest';
  const libraryOf = ({ library, matcher, receiver }: Assertion): AssertionStyle['library'] => {
    if (library === 'should') return 'chai-should';
    if (library === 'ava') return library;
    if (library === 'expect') return /^(?:not\.)?to\./.test(matcher) ? 'chai-expect' : ownExpect;
    const specifier = module.imports.find(({ local }) => local === receiver.split('.')[0])?.specifier;
    return specifier === 'chai' || specifier === 'vitest' || /\bchai\.assert\b/.test(module.text)
      ? 'chai-assert'
      : 'node';
  };
  // Ava fails a test that makes none of its own assertions.
  const library =
    dialect === 'ava' ? dialect : (mostCommon(all.map(libraryOf)) ?? (hasExpect ? ownExpect : 'node'));
  const own = all.filter((assertion) => libraryOf(assertion) === library);
  const receiver = mostCommon(own.map((assertion) => assertion.receiver));
  const usual = (pattern: RegExp, among = own): string | undefined =>
    mostCommon(among.map(({ matcher }) => matcher).filter((matcher) => pattern.test(matcher)));
  if (library === 'ava') return { library, receiver: receiver ?? 't', equal: 'is', deepEqual: 'deepEqual' };
  if (library === 'jest' || library === 'jasmine') {
    const onPrimitives = own.filter(({ expected }) =>
      /^(?:String|Numeric|Boolean)Literal$/.test(expected?.type ?? ''),
    );
    return {
      library,
      receiver: receiver ?? 'expect',
      equal: usual(/^to(?:Be|(?:Strict)?Equal)$/, onPrimitives) ?? 'toBe',
      deepEqual: usual(/^to(?:Strict)?Equal$/) ?? 'toEqual',
    };
  }
  if (library === 'chai-expect' || library === 'chai-should') {
    const to = library === 'chai-expect' ? 'to.' : '';
    return {
      library,
      receiver: receiver ?? 'expect',
      equal: usual(/^(?:to\.)?(?:be\.)?(?:equals?|eq)$/) ?? `${to}equal`,
      deepEqual: usual(/^(?:to\.)?(?:be\.)?(?:deep\.(?:equals?|eq)|eql)$/) ?? `${to}deep.equal`,
    };
  }
  const isStrict = module.imports.some(
    ({ specifier, imported }) => specifier.endsWith('assert/strict') || imported === 'strict',
  );
  const equal = usual(/^(?:strictE|e)qual$/) ?? (isStrict ? 'equal' : 'strictEqual');
  const deep = equal === 'equal' || library === 'chai-assert' ? 'deepEqual' : 'deepStrictEqual';
  return {
    library,
    receiver: receiver ?? 'assert',
    equal,
    deepEqual: usual(/^deep(?:Strict)?Equal$/) ?? deep,
  };
}

/** `vi` or `jest`, if the file mocks with one of them. */
export function mockObjectIn(text: string): string | undefined {
  return /\b(?:vi|jest)(?=\.(?:fn|spyOn|mock\w*)\()/.exec(text)?.[0];
}

/** Among equals, the first. */
export function mostCommon<Item>(items: Item[]): Item | undefined {
  return [...groupBy(items, (item) => [item])].toSorted(([, a], [, b]) => b.length - a.length)[0]?.[0];
}
