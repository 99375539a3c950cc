import assert from 'node:assert/strict';
import { printValue } from '../../src/gaps/probe/core/capture/print-value';

const print = (value: unknown) => printValue(value, { values: 20, characters: 10 });

describe('a printed value', () => {
  const circular: Record<string, unknown> = {};
  circular.self = circular;
  class Point {
    x = 1;
  }
  const cases: [unknown, string][] = [
    ['3', '"3"'],
    [3, '3'],
    [-0, '-0'],
    [3n, '3n'],
    [NaN, 'NaN'],
    [undefined, 'undefined'],
    [null, 'null'],
    [Symbol('s'), 'Symbol(s)'],
    [[1, ['a']], '[1, ["a"]]'],
    [{ 'a b': -0, __reactFiber$x: 1, __typename: 2, stack: [] }, '{ "a b": -0, __typename: 2, stack: [] }'],
    [new URLSearchParams('a=1'), 'URLSearchParams("a=1")'],
    [new Point(), 'Point { x: 1 }'],
    [Object.create(null), '{}'],
    [new Map([[1, new Set([2])]]), 'Map {1 => Set {2}}'],
    [Object.assign(new RangeError('no'), { code: 1 }), 'RangeError("no") { code: 1 }'],
    [new Date(NaN), 'Date(NaN)'],
    [new URL('file:///a'), 'URL(file:///a)'],
    [Buffer.from([1]), 'Buffer [1]'],
    [/a/gi, '/a/gi'],
    [circular, '{ self: [Circular] }'],
    [Object.create(URL.prototype), '[Object]'],
  ];
  for (const [value, text] of cases) it(text, () => assert.equal(print(value), text));

  it('is bounded, and still tells long strings apart', () => {
    assert.match(print(Array.from({ length: 1e6 })), /^\[(?:undefined, ){19}… 999981 more\]$/);
    assert.ok(print(new Set(Array.from({ length: 1e4 }, (_, at) => at))).length < 100);
    const [a, b] = ['a', 'b'].map((end) => print('x'.repeat(1000) + end));
    assert.ok(a.length < 25);
    assert.notEqual(a, b);
  });

  it('does not read a stack, which would run a formatter', () => {
    const error = new Error('e');
    const original = Object.getOwnPropertyDescriptor(Error, 'prepareStackTrace');
    let formatted = false;
    Error.prepareStackTrace = () => (formatted = true);
    try {
      print(error);
    } finally {
      Object.defineProperty(Error, 'prepareStackTrace', original ?? { value: undefined });
    }
    assert.equal(formatted, false);
  });
});
