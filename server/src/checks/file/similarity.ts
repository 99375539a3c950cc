// Tells whether two texts differ only in formatting, or are similar.
import { applyEdits, type Span } from '../../text';

const SKETCH_SIZE = 32;

/** Without what a formatter adds or changes. */
export function unformatted(code: string): string {
  return code.replace(/[\s,;'"()|]+/g, '');
}

/** How much code there is. Some formatters also add or drop braces, and backslashes at the end of a line. */
export function weighed(code: string): number {
  return unformatted(code).replace(/[{}\\]/g, '').length;
}

/** Offsets and lines stay. */
export function blankOut(text: string, spans: readonly Span[]): string {
  const blank = ({ start, end }: Span): string =>
    text.slice(start, end).replace(/[^\n]+/g, (line) => ' '.repeat(line.length));
  return applyEdits(
    text,
    spans.map(({ start, end }) => ({ start, end, text: blank({ start, end }) })),
  );
}

/** FNV-1a, in 32 bits. */
export function hashOf(text: string, start = 0, end = text.length): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash;
}

export function mix(first: number, second: number): number {
  const mixed = Math.imul(first ^ (first >>> 15), 0x2c1b3c6d) + second;
  return Math.imul(mixed ^ (mixed >>> 13), 0x297a2d39);
}

/** A MinHash sketch: the smallest hashes of a text's word pairs. */
export type Sketch = number[];

export function sketchOf(text: string): Sketch {
  const pairs: number[] = [];
  let [start, previous] = [0, 0];
  for (let at = 0; at <= text.length; at++) {
    if (isInWord(text.charCodeAt(at))) continue;
    if (at > start) {
      const word = hashOf(text, start, at);
      pairs.push(mix(previous, word));
      previous = word;
    }
    start = at + 1;
  }
  const sketch: Sketch = [];
  for (const hash of new Int32Array(pairs).toSorted())
    if (hash !== sketch.at(-1) && sketch.push(hash) === SKETCH_SIZE) break;
  return sketch;
}

/** A digit, a letter of ASCII, or anything beyond it. */
function isInWord(code: number): boolean {
  return (code >= 48 && code <= 57) || ((code | 32) >= 97 && (code | 32) <= 122) || code > 127;
}

/** Estimates how much two texts have in common, from 0 to 1. */
export function similarity(one: Sketch, other: Sketch): number {
  const cut = (sketch: Sketch): number => sketch[SKETCH_SIZE - 1] ?? Infinity;
  const highest = Math.min(cut(one), cut(other));
  const sampled = [...one, ...other].filter((hash) => hash <= highest);
  return sampled.length === 0 ? 0 : (2 * (sampled.length - new Set(sampled).size)) / sampled.length;
}
