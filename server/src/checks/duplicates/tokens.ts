import { countBelow, type Range, type Span } from '../../text';
import { hashOf } from '../file/similarity';

/** `places` has five numbers per token: start line and column, end line and column, and index among the tokens that are written, but not left out. */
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

/** Collects the tokens of a text whose lines end in `\n`, in order and without comments. */
export class TokenList {
  private readonly starts: number[] = [];
  private readonly ends: number[] = [];
  private leftOut: readonly Span[] = [];

  constructor(private readonly text: string) {}

  add(start: number, end: number): void {
    this.starts.push(start);
    this.ends.push(end);
  }

  /** Such as imports. They are in order. */
  leaveOut(spans: readonly Span[]): void {
    this.leftOut = spans;
  }

  hashes(orders = this.kept().orders): Int32Array {
    const { text, starts, ends } = this;
    const hashes = new Int32Array(orders.length);
    for (let at = 0; at < orders.length; at++) {
      const start = starts[orders[at] ?? 0] ?? 0;
      const end = ends[orders[at] ?? 0] ?? 0;
      const isQuoted = end - start > 1 && (text[start] === '"' || text[start] === "'");
      hashes[at] = isQuoted ? ~hashOf(text, start + 1, end - 1) : hashOf(text, start, end);
    }
    return hashes;
  }

  /** `bodies` are those of the functions. */
  placed(bodies: readonly Span[]): Tokens {
    const { text } = this;
    const { orders, written } = this.kept();
    const starts = orders.map((order) => this.starts[order] ?? 0);
    const places = new Int32Array(orders.length * PLACE_SIZE);
    let [line, lineStart, lineEnd] = [1, 0, lineEndFrom(text, 0)];
    /** Offsets only grow, so no binary search is needed. */
    const place = (offset: number, at: number): void => {
      for (; lineEnd < offset; line++) lineEnd = lineEndFrom(text, (lineStart = lineEnd + 1));
      places[at] = line;
      places[at + 1] = offset - lineStart + 1;
    };
    orders.forEach((order, at) => {
      place(starts[at] ?? 0, at * PLACE_SIZE);
      place(this.ends[order] ?? 0, at * PLACE_SIZE + 2);
      places[at * PLACE_SIZE + 4] = written[at] ?? 0;
    });
    const ranges = bodies
      .toSorted((a, b) => a.start - b.start)
      .flatMap(({ start, end }) => [countBelow(starts, start), countBelow(starts, end)]);
    return { hashes: this.hashes(orders), places, bodies: Int32Array.from(ranges) };
  }

  /** For each token that is compared, its index among all, and among those that are not left out. */
  private kept(): { orders: number[]; written: number[] } {
    const { starts, leftOut } = this;
    const [orders, written]: [number[], number[]] = [[], []];
    for (let order = 0, next = 0, count = 0; order < starts.length; order++) {
      const start = starts[order] ?? 0;
      while ((leftOut[next]?.end ?? Infinity) <= start) next++;
      if (start >= (leftOut[next]?.start ?? Infinity)) continue;
      count++;
      if (this.isLayout(order)) continue;
      orders.push(order);
      written.push(count);
    }
    return { orders, written };
  }

  /** A semicolon, a trailing comma, or the parentheses in `(a) =>`. */
  private isLayout(order: number): boolean {
    switch (this.text[this.starts[order] ?? 0]) {
      case ';':
        return true;
      case ',':
        return this.is(order + 1, ')') || this.is(order + 1, ']') || this.is(order + 1, '}');
      case '(':
        return this.is(order + 2, ')') && this.is(order + 3, '=>');
      case ')':
        return this.is(order + 1, '=>') && this.is(order - 2, '(');
      default:
        return false;
    }
  }

  private is(order: number, mark: string): boolean {
    const start = this.starts[order] ?? 0;
    return this.ends[order] === start + mark.length && this.text.startsWith(mark, start);
  }
}

/** The number of tokens as written, with those that a formatter may add. */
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
