export const PACKAGE = JSON.stringify({ type: 'module', scripts: { test: 'vitest run' } });

export const AT_THE_LIMIT = 'isLarge(100) is false, but true with >= · Add test';
/** The search for witnesses follows the last verdict. */
export const BEFORE_ITS_WITNESS = 'not infected: > → >= · add a test where total equals LIMIT';

export const SOURCE = `const LIMIT = 100;

export function isLarge(total: number): boolean {
  return total > LIMIT;
}

export function inRange(value: number): boolean {
  return value >= 1 && value <= 9;
}

export function double(value: number): number {
  return value * 2;
}

export class Scale {
  clamp(value: number): number {
    if (value < 0) return 0;
    return value + 1;
  }
}
`;

export const TESTS = `import { describe, expect, it } from 'vitest';
import { double, inRange, isLarge } from '../src/size';

describe('isLarge', () => {
  it('tells large from small', () => {
    expect([isLarge(120), isLarge(20)]).toEqual([true, false]);
  });
});

it('checks a range', () => {
  expect([inRange(0), inRange(5), inRange(10)]).toEqual([false, true, false]);
});

it('doubles', () => {
  expect(double(3)).toBe(6);
});
`;

/** One survivor in `isLarge`, two on one line in `inRange`, none in `double`, and `clamp` is unreached. */
export const SIZES = { 'package.json': PACKAGE, 'src/size.ts': SOURCE, 'test/size.test.ts': TESTS };
