import type { Span } from './text';

/** Lines and columns count from 1, columns in UTF-16 units. */
export interface Position {
  line: number;
  column: number;
}

export interface Range {
  start: Position;
  end: Position;
}

export function comparePositions(a: Position, b: Position): number {
  return a.line - b.line || a.column - b.column;
}

/** How many of the sorted numbers are less than `value`. */
export function countBelow(sorted: readonly number[], value: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? 0) < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Converts offsets as editors do. The parser's own positions also break lines at U+2028 and U+2029. */
export class Lines {
  private readonly starts: number[];

  constructor(private readonly text: string) {
    this.starts = [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)];
  }

  /** A final line break does not start another line. */
  get count(): number {
    return this.starts.length - (this.starts.at(-1) === this.text.length ? 1 : 0);
  }

  positionAt(offset: number): Position {
    const line = Math.max(countBelow(this.starts, offset + 1), 1);
    return { line, column: offset - this.startOf(line) + 1 };
  }

  offsetAt({ line, column }: Position): number {
    return Math.min(this.startOf(line) + column - 1, this.text.length);
  }

  rangeOf({ start, end }: Span): Range {
    return { start: this.positionAt(start), end: this.positionAt(end) };
  }

  spanOf({ start, end }: Range): Span {
    return { start: this.offsetAt(start), end: this.offsetAt(end) };
  }

  /** Without its line break. */
  textOf(line: number): string {
    return this.text.slice(this.startOf(line), this.startOf(line + 1)).replace(/\r?\n?$/, '');
  }

  private startOf(line: number): number {
    return this.starts[line - 1] ?? this.text.length;
  }
}
