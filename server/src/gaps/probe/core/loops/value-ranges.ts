import { isObject } from '../intercept';

/** All that an expression could be: one value, any number in a range, or anything. */
export type AbstractValue = Exact | Range | typeof ANYTHING;

interface Exact {
  kind: 'exact';
  value: unknown;
}

type Primitive = string | number | bigint | boolean | symbol | null | undefined;

/** Never holds `NaN`. */
interface Range {
  kind: 'range';
  min: number;
  max: number;
}

export const ANYTHING = { kind: 'anything' } as const;

export function exactly(value: unknown): Exact {
  return { kind: 'exact', value };
}

export function between(min: number, max: number): AbstractValue {
  return Number.isNaN(min) || Number.isNaN(max) ? ANYTHING : { kind: 'range', min, max };
}

export function isPrimitive(possible: AbstractValue): possible is Exact & { value: Primitive } {
  return possible.kind === 'exact' && !isObject(possible.value);
}

export function isSame(a: AbstractValue, b: AbstractValue): boolean {
  if (a.kind === 'exact') return b.kind === 'exact' && Object.is(a.value, b.value);
  return a.kind === 'range' ? b.kind === 'range' && a.min === b.min && a.max === b.max : a === b;
}

export function either(a: AbstractValue, b: AbstractValue): AbstractValue {
  if (isSame(a, b)) return a;
  const [x, y] = [rangeOf(a), rangeOf(b)];
  return x && y ? between(Math.min(x.min, y.min), Math.max(x.max, y.max)) : ANYTHING;
}

/** As `either`, but a bound that moves goes to infinity, so that the analysis of a loop ends. */
export function widened(before: AbstractValue, after: AbstractValue): AbstractValue {
  if (isSame(before, after)) return before;
  const [x, y] = [rangeOf(before), rangeOf(after)];
  return x && y ? between(y.min < x.min ? -Infinity : x.min, y.max > x.max ? Infinity : x.max) : ANYTHING;
}

export function truthOf(possible: AbstractValue): boolean | undefined {
  if (possible.kind === 'exact') return Boolean(possible.value);
  return possible.kind === 'range' && (possible.min > 0 || possible.max < 0) ? true : undefined;
}

export function unary(operator: string, operand: AbstractValue): AbstractValue {
  if (operator === '!') return known(not(truthOf(operand)));
  if (operator === 'typeof' && operand.kind === 'exact') return exactly(typeof operand.value);
  if (operator === '~') return binary('^', operand, exactly(-1));
  if (operator === '-' || operator === '+') return binary('*', operand, exactly(operator === '-' ? -1 : 1));
  return ANYTHING;
}

export function binary(operator: string, left: AbstractValue, right: AbstractValue): AbstractValue {
  if (operator === '!==' || operator === '!=')
    return unary('!', binary(`=${operator.slice(1)}`, left, right));
  if (left.kind === 'exact' && right.kind === 'exact') {
    if (operator === '===') return exactly(left.value === right.value);
    if (operator === '==' && (isNullish(left) || isNullish(right)))
      return exactly(isNullish(left) && isNullish(right));
  }
  // An object would be converted by code of its own.
  if (isPrimitive(left) && isPrimitive(right)) return computed(operator, left.value, right.value);
  if (isNotANumber(left) || isNotANumber(right)) {
    if (['<', '<=', '>', '>='].includes(operator)) return exactly(false);
    if (['-', '*', '/', '%'].includes(operator)) return exactly(NaN);
  }
  const [x, y] = [rangeOf(left), rangeOf(right)];
  return x && y ? ofRanges(operator, x, y) : ANYTHING;
}

function ofRanges(operator: string, x: Range, y: Range): AbstractValue {
  switch (operator) {
    case '+':
      return between(x.min + y.min, x.max + y.max);
    case '-':
      return between(x.min - y.max, x.max - y.min);
    case '*':
      return spanning([x.min * y.min, x.min * y.max, x.max * y.min, x.max * y.max]);
    case '/':
      return truthOf(y) ? spanning([x.min / y.min, x.min / y.max, x.max / y.min, x.max / y.max]) : ANYTHING;
    case '<':
      return known(isLess(x, y));
    case '>':
      return known(isLess(y, x));
    case '<=':
      return known(not(isLess(y, x)));
    case '>=':
      return known(not(isLess(x, y)));
    case '==':
    case '===':
      return isLess(x, y) || isLess(y, x) ? exactly(false) : ANYTHING;
    default:
      return ANYTHING;
  }
}

/** Typed as numbers, but each operator takes any primitives. */
const OPERATORS: Record<string, (a: number, b: number) => unknown> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '<<': (a, b) => a << b,
  '>>': (a, b) => a >> b,
  '>>>': (a, b) => a >>> b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};

function computed(operator: string, left: unknown, right: unknown): AbstractValue {
  if (operator === '==') return typeof left === typeof right ? exactly(left === right) : ANYTHING;
  const operation = OPERATORS[operator];
  try {
    return operation ? exactly(Reflect.apply(operation, undefined, [left, right])) : ANYTHING;
  } catch {
    // A symbol, or a bigint beside a number.
    return ANYTHING;
  }
}

function rangeOf(possible: AbstractValue): Range | undefined {
  if (possible.kind !== 'exact') return possible.kind === 'range' ? possible : undefined;
  const { value } = possible;
  return typeof value === 'number' && !Number.isNaN(value)
    ? { kind: 'range', min: value, max: value }
    : undefined;
}

function spanning(numbers: number[]): AbstractValue {
  return between(Math.min(...numbers), Math.max(...numbers));
}

function isLess(x: Range, y: Range): boolean | undefined {
  return x.max < y.min ? true : x.min >= y.max ? false : undefined;
}

function isNullish({ value }: Exact): boolean {
  return value === undefined || value === null;
}

function isNotANumber(possible: AbstractValue): boolean {
  return possible.kind === 'exact' && (possible.value === undefined || Number.isNaN(possible.value));
}

function not(truth: boolean | undefined): boolean | undefined {
  return truth === undefined ? undefined : !truth;
}

function known(truth: boolean | undefined): AbstractValue {
  return truth === undefined ? ANYTHING : exactly(truth);
}
