import { FUNCTIONS, spanOf } from '../../syntax';
import { countBelow, type Range } from '../../text';
import type { IndexedSource } from '../file/indexed-source';
import { hashOf } from '../file/similarity';

/** `places` has five numbers per token: start line and column, end line and column, and index among all tokens. */
const PLACE_SIZE = 5;

/** A file's tokens, without its imports and without those that a formatter may add. */
export interface Tokens {
  hashes: Int32Array;
  places: Int32Array;
  /** For each function's body, its first token and the one after its last. Outer ones come first. */
  bodies: Int32Array;
}

/** From the token `from` to the one before `to`. */
export interface TokenRange {
  from: number;
  to: number;
}

/** The text's lines must end in `\n`. */
export function tokensOf(file: IndexedSource): Tokens {
  const { text, program } = file.source;
  const all = file.source.tokens.filter(({ type, start, end }) => typeof type !== 'string' && end > start);
  const imports = program.body.filter((statement) => 'source' in statement && statement.source).map(spanOf);
  const [hashes, places] = [new Int32Array(all.length), new Int32Array(all.length * PLACE_SIZE)];
  const starts: number[] = [];
  const marks = all.map(({ start, end }) => (end - start <= 2 ? text.slice(start, end) : ''));
  let [nextImport, line, lineStart, lineEnd] = [0, 1, 0, lineEndFrom(text, 0)];
  /** Offsets only grow, so no binary search is needed. */
  const place = (offset: number, at: number): void => {
    for (; lineEnd < offset; line++) lineEnd = lineEndFrom(text, (lineStart = lineEnd + 1));
    places[at] = line;
    places[at + 1] = offset - lineStart + 1;
  };
  all.forEach(({ start, end }, order) => {
    while ((imports[nextImport]?.end ?? Infinity) <= start) nextImport++;
    if ((imports[nextImport]?.start ?? Infinity) <= start || isLayout(marks, order)) return;
    const isQuoted = end - start > 1 && (text[start] === '"' || text[start] === "'");
    const at = starts.length * PLACE_SIZE;
    hashes[starts.length] = isQuoted ? ~hashOf(text, start + 1, end - 1) : hashOf(text, start, end);
    place(start, at);
    place(end, at + 2);
    places[at + 4] = order;
    starts.push(start);
  });
  const bodies = file
    .ofTypes(FUNCTIONS)
    .map(({ node }) => spanOf(node.body))
    .toSorted((a, b) => a.start - b.start)
    .flatMap(({ start, end }) => [countBelow(starts, start), countBelow(starts, end)]);
  return {
    hashes: hashes.subarray(0, starts.length),
    places: places.subarray(0, starts.length * PLACE_SIZE),
    bodies: Int32Array.from(bodies),
  };
}

/** The number of tokens as written, with those that `Tokens` leaves out. */
export function sizeOf({ places }: Tokens, { from, to }: TokenRange): number {
  return to <= from ? 0 : (places[to * PLACE_SIZE - 1] ?? 0) - (places[(from + 1) * PLACE_SIZE - 1] ?? 0) + 1;
}

export function rangeOf({ places }: Tokens, { from, to }: TokenRange): Range {
  const positionAt = (at: number): Range['start'] => ({ line: places[at] ?? 1, column: places[at + 1] ?? 1 });
  return { start: positionAt(from * PLACE_SIZE), end: positionAt((to - 1) * PLACE_SIZE + 2) };
}

export function pack({ buffer, byteOffset, byteLength }: Int32Array): string {
  return Buffer.from(buffer, byteOffset, byteLength).toString('base64');
}

export function unpack(packed: string): Int32Array {
  const bytes = Buffer.from(packed, 'base64');
  // The offset is aligned: Node starts each pooled buffer at a multiple of eight.
  return new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
}

function lineEndFrom(text: string, offset: number): number {
  const end = text.indexOf('\n', offset);
  return end === -1 ? Infinity : end;
}

/** A semicolon, a trailing comma, or the parentheses in `(a) =>`. */
function isLayout(marks: readonly string[], order: number): boolean {
  const [mark, next] = [marks[order], marks[order + 1]];
  if (mark === ',') return next === ')' || next === ']' || next === '}';
  if (mark === '(') return marks[order + 2] === ')' && marks[order + 3] === '=>';
  return mark === ';' || (mark === ')' && next === '=>' && marks[order - 2] === '(');
}
