// Each checker counts columns in its own way. A finding counts UTF-16 units, without a byte order mark.

export interface Counting {
  unit: 'utf-8' | 'utf-16' | 'code point';
  /** A byte order mark is part of the first line. */
  countsMark?: boolean;
}

const MARK = '\uFEFF';

const WIDTHS: Record<Counting['unit'], (character: string) => number> = {
  'utf-8': (character) => Buffer.byteLength(character),
  'utf-16': ({ length }) => length,
  'code point': () => 1,
};

/** `line` is as the file has it, with any byte order mark. */
export function columnIn(line: string, reported: number, { unit, countsMark }: Counting): number {
  let [theirs, ours] = [1, 1];
  for (const character of line) {
    if (theirs >= reported) break;
    const isMark = ours === 1 && character === MARK;
    if (countsMark || !isMark) theirs += WIDTHS[unit](character);
    if (!isMark) ours += character.length;
  }
  return ours;
}
