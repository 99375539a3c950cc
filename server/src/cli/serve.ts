import { once } from 'node:events';
import { failureFrame, LineSession } from './line-session';

/** Room for a file at its limit, with every character escaped. */
const MOST_LINE_LENGTH = 32 * 1024 * 1024;

const TOO_LONG = failureFrame(null, {
  kind: 'protocol',
  detail: 'The line is longer than 32 MiB.',
  recipe: 'Send one request a line, with a file of at most 4 MiB.',
});

/** Answers the lines of standard input in order, until it ends or one says `shutdown`. */
export async function serve(root: string | undefined): Promise<void> {
  const session = new LineSession(root);
  try {
    for await (const line of linesOf(process.stdin.setEncoding('utf8'))) {
      if (line === '') continue;
      const started = performance.now();
      const { op = 'unknown', frame } = line === undefined ? { frame: TOO_LONG } : await session.answer(line);
      const flushed = process.stdout.write(`${JSON.stringify(frame)}\n`);
      const outcome = frame.ok ? 'ok' : frame.error.kind;
      process.stderr.write(`${op} ${outcome} ${(performance.now() - started).toFixed(1)} ms\n`);
      // A reader that has gone away makes this fail.
      const isHeard = flushed || (await once(process.stdout, 'drain').catch(() => false));
      if (session.ended || !isHeard) break;
    }
  } finally {
    session.dispose();
  }
}

/**
 * Trimmed lines, with `undefined` for one past the limit, which is not kept in memory.
 * `readline` has no limit, and also breaks at U+2028, which JSON allows in a string.
 */
async function* linesOf(input: AsyncIterable<string>): AsyncGenerator<string | undefined> {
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
