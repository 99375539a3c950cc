/** Room for a file at its limit, with every character escaped. */
export const MOST_LINE_LENGTH = 32 * 1024 * 1024;

/**
 * Trimmed lines, with `undefined` for one past 32 MiB, which is not kept in memory.
 * `readline` has no limit, and also breaks at U+2028, which JSON allows in a string.
 */
export async function* linesOf(input: AsyncIterable<string>): AsyncGenerator<string | undefined> {
  let line: string | undefined = '';
  for await (const chunk of input) {
    for (const [index, piece] of chunk.split('\n').entries()) {
      if (index > 0) {
        yield line?.trim();
        line = '';
      }
      line = line === undefined || line.length + piece.length > MOST_LINE_LENGTH ? undefined : line + piece;
    }
  }
  yield line?.trim();
}
