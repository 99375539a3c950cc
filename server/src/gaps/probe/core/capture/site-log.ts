import { isObject } from '../intercept';
import type { Comparison, OperandSample, Relation, SiteValues } from '../protocol';
import { hashText, printValue, timeOfDate } from './print-value';

const LIMITS = { values: 16, characters: 120 };
/** For each site in each test. */
const MAX_DISTINCT = 16;
const MAX_OBJECTS = 8;
/** For each comparison and relation, in a whole file. */
const MAX_SAMPLES = 6;

const { is } = Object;
/** A map does not tell `-0` from `0`. */
const NEGATIVE_ZERO = Symbol('-0');

interface Counts {
  /** By the value itself for a primitive, and by a `Printed` for an object. */
  of: Map<unknown, number>;
  objects: Map<string, Printed>;
  objectsSeen: number;
  total: number;
}

class Printed {
  constructor(readonly text: string) {}
}

/** The values at the probes of one test, or of what runs outside any test. */
export class SiteLog {
  private readonly sites = new Map<number, Counts>();
  private digest = 0;

  constructor(private readonly samples?: Samples) {}

  truth(site: number, value: boolean): void {
    this.count(this.countsOf(site), value);
    this.mix(site, value);
  }

  value(site: number, value: unknown): void {
    const counts = this.countsOf(site);
    counts.total++;
    if (!isObject(value)) {
      this.count(counts, is(value, -0) ? NEGATIVE_ZERO : value);
    } else if (counts.objectsSeen++ < MAX_OBJECTS) {
      const text = printValue(value, LIMITS);
      const printed = counts.objects.get(text) ?? new Printed(text);
      counts.objects.set(text, printed);
      this.count(counts, printed);
    }
  }

  operands(site: number, operator: Comparison, left: unknown, right: unknown, result: boolean): void {
    const relation = relate(operator, left, right, result);
    this.count(this.countsOf(site), RELATIONS[relation]);
    this.mix(site, left);
    this.mix(~site, right);
    this.samples?.offer(this, site, relation, left, right);
  }

  finish(): SiteValues {
    const counts: SiteValues['counts'] = {};
    const totals: SiteValues['totals'] = {};
    for (const [site, { of, total }] of this.sites) {
      totals[site] = total;
      const byText: [string, number][] = (counts[site] = []);
      for (const [value, count] of of) byText.push([textOf(value), count]);
    }
    return { counts, totals, digest: this.digest, operands: this.samples?.of(this) ?? [] };
  }

  private countsOf(site: number): Counts {
    let counts = this.sites.get(site);
    if (!counts)
      this.sites.set(site, (counts = { of: new Map(), objects: new Map(), objectsSeen: 0, total: 0 }));
    return counts;
  }

  private count({ of }: Counts, key: unknown): void {
    const count = of.get(key);
    if (count !== undefined || of.size < MAX_DISTINCT) of.set(key, (count ?? 0) + 1);
  }

  /** A sum, so that the order in which concurrent tests run does not show. */
  private mix(site: number, value: unknown): void {
    this.digest = (this.digest + imul(hashOf(value) ^ site, 2_654_435_761) * 2 + 1) | 0;
  }
}

/** A few operands of each comparison, shared out among the tests of a file. */
export class Samples {
  private readonly taken = new Map<number, Partial<Record<Relation, string[]>>>();
  private readonly byLog = new Map<SiteLog, OperandSample[]>();
  private readonly offers = new Map<number, number>();

  offer(log: SiteLog, site: number, relation: Relation, left: unknown, right: unknown): void {
    let ofSite = this.taken.get(site);
    if (!ofSite) this.taken.set(site, (ofSite = {}));
    const taken = (ofSite[relation] ??= []);
    if (taken.length >= MAX_SAMPLES) return;
    // A loop that compares the same values for ever must not print them for ever.
    const offers = this.offers.get(site) ?? 0;
    if (taken.length > 0 && offers > 10 * MAX_SAMPLES) return;
    this.offers.set(site, offers + 1);
    const sample = { site, relation, left: printValue(left, LIMITS), right: printValue(right, LIMITS) };
    const key = `${sample.left} ${sample.right}`;
    if (taken.includes(key)) return;
    taken.push(key);
    this.byLog.set(log, [...this.of(log), sample]);
  }

  of(log: SiteLog): OperandSample[] {
    return this.byLog.get(log) ?? [];
  }
}

const RELATIONS: Record<Relation, Printed> = {
  less: new Printed('less'),
  equal: new Printed('equal'),
  greater: new Printed('greater'),
  unequal: new Printed('unequal'),
  unordered: new Printed('unordered'),
  unknown: new Printed('unknown'),
};

/** Comparing an object again would run its `valueOf` again, so only the result can say how it relates. */
function relate(operator: Comparison, left: unknown, right: unknown, result: boolean): Relation {
  if (operator[0] === '=' || operator[0] === '!')
    return result === (operator[0] === '=') ? 'equal' : 'unequal';
  const a = isObject(left) ? timeOfDate(left) : left;
  const b = isObject(right) ? timeOfDate(right) : right;
  if ((isObject(left) && a === undefined) || (isObject(right) && b === undefined)) {
    if (!result || operator.length > 1) return 'unknown';
    return operator === '<' ? 'less' : 'greater';
  }
  if (compare('<', a, b)) return 'less';
  if (compare('>', a, b)) return 'greater';
  return compare('<=', a, b) ? 'equal' : 'unordered';
}

// oxlint-disable-next-line typescript/no-explicit-any -- the language compares values of any type
export function compare(operator: Comparison, left: any, right: any): boolean {
  switch (operator) {
    case '===':
      return left === right;
    case '!==':
      return left !== right;
    case '<':
      return left < right;
    case '>':
      return left > right;
    case '<=':
      return left <= right;
    case '>=':
      return left >= right;
    default:
      // oxlint-disable-next-line eqeqeq -- the project's own operator
      return (left == right) === (operator === '==');
  }
}

function textOf(value: unknown): string {
  if (value instanceof Printed) return value.text;
  return value === NEGATIVE_ZERO ? '-0' : printValue(value, LIMITS);
}

const { imul } = Math;
const float = new Float64Array(1);
const halves = new Int32Array(float.buffer);

/** Hashes only the ends of a string, as a parser may compare a long one at every step. */
function hashOf(value: unknown): number {
  if (typeof value === 'string')
    return hashText(value.length > 64 ? value.slice(0, 32) + value.slice(-32) : value);
  if (typeof value === 'boolean') return value ? 1 : 2;
  float[0] = typeof value === 'number' ? value : typeof value === 'object' ? (timeOfDate(value) ?? 0) : 0;
  return (halves[0] ?? 0) ^ imul(halves[1] ?? 0, 31);
}
