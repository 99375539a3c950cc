// <ref>, <domain>, <time> AS <schema>
import { Refusal } from '../refusal';

const MOST_QUERY_BYTES = 4096;
export const PARTS = ['ref', 'domain', 'time', 'schema'] as const;

export type QueryPart = (typeof PARTS)[number];
export type Query = Record<QueryPart, string>;

/** A part as it is written. Its offsets leave out the white space around it. */
interface ScannedPart {
  value: string;
  start: number;
  end: number;
}

/** Text that is outside the grammar. */
export class NotAQuery extends Refusal {
  constructor(
    readonly offset: number,
    readonly problem: string,
    fix: string,
  ) {
    super(`At character ${offset + 1} of the query: ${problem}.`, fix);
  }
}

const SEPARATORS = [',', ',', 'AS', ''];
const NEXT_SEPARATOR = /,|(?<=^|[\s,])AS(?=[\s,"]|$)|$/g;
const QUOTED = /"((?:[^"\\]|\\.)*)"\s*/sy;
const FORM =
  'Write it as <ref>, <domain>, <time> AS <schema>, with double quotes around a part that holds a comma or AS.';

export function parseQuery(text: string): Query {
  const { parts, error } = scan(text);
  if (error) throw error;
  const [ref = '', domain = '', time = '', schema = ''] = parts.map(({ value }) => value);
  return { ref, domain, time, schema };
}

export function isQuery(text: string): boolean {
  return !scan(text).error;
}

/** The parts as far as they can be read, for an editor in which the rest is yet to be typed. */
export function scan(text: string): { parts: ScannedPart[]; error?: NotAQuery } {
  const parts: ScannedPart[] = [];
  const fail = (offset: number, problem: string, fix: string): ReturnType<typeof scan> => ({
    parts,
    error: new NotAQuery(offset, problem, fix),
  });
  if (Buffer.byteLength(text) > MOST_QUERY_BYTES) {
    const { read } = new TextEncoder().encodeInto(text, new Uint8Array(MOST_QUERY_BYTES));
    return fail(read, 'The query is longer than 4 KiB', 'Shorten it.');
  }
  let at = 0;
  for (const [index, expected] of SEPARATORS.entries()) {
    const start = at + text.slice(at).search(/\S|$/);
    const { part, found, foundAt } = text[start] === '"' ? quotedAt(text, start) : bareAt(text, start);
    parts.push(part);
    if (found === undefined)
      return fail(start, 'This quote is never closed', 'Close it, and write a quote inside a part as \\".');
    if (found !== expected) {
      const wanted = expected === '' ? 'the end' : `"${expected}"`;
      return fail(foundAt, `Expected ${wanted} after the ${PARTS[index]}`, FORM);
    }
    at = foundAt + found.length;
  }
  return { parts };
}

/** The result parses back to the same parts. */
export function printQuery({ ref, domain, time, schema }: Query): string {
  return `${printPart(ref)}, ${printPart(domain)}, ${printPart(time)} AS ${printPart(schema)}`;
}

export function printPart(value: string): string {
  const isPlain = !/^$|^[\s"#]|\s$|,|(?:^|\s)AS(?:[\s"]|$)/.test(value);
  return isPlain ? value : `"${value.replace(/["\\]/g, '\\$&')}"`;
}

interface ScanStep {
  part: ScannedPart;
  /** What follows the part: a separator, any other character, or nothing at the end. */
  found?: string;
  foundAt: number;
}

function bareAt(text: string, start: number): ScanStep {
  NEXT_SEPARATOR.lastIndex = start;
  const { 0: found = '', index: foundAt = text.length } = NEXT_SEPARATOR.exec(text) ?? {};
  const value = text.slice(start, foundAt).trimEnd();
  return { part: { value, start, end: start + value.length }, found, foundAt };
}

function quotedAt(text: string, start: number): ScanStep {
  QUOTED.lastIndex = start;
  const [whole, inner = ''] = QUOTED.exec(text) ?? [];
  if (whole === undefined)
    return { part: { value: text.slice(start + 1), start, end: text.length }, foundAt: start };
  const foundAt = start + whole.length;
  const [found] = /^(?:AS(?=[\s,"]|$)|.|$)/s.exec(text.slice(foundAt)) ?? [];
  // Any other backslash stands for itself, as in a path on Windows.
  return {
    part: { value: inner.replace(/\\(["\\])/g, '$1'), start, end: start + inner.length + 2 },
    found,
    foundAt,
  };
}
