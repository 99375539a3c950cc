import { once } from 'node:events';
import { jsonLine, linesOf } from '../../text';
import { LineSession } from './line-session';
import { printLines } from '../output/terminal';

/** Answers the lines of standard input in order, until it ends or one says `shutdown`. */
export async function serve(root: string | undefined): Promise<void> {
  const session = new LineSession(root);
  try {
    for await (const line of linesOf(process.stdin.setEncoding('utf8'))) {
      if (line === '') continue;
      const started = performance.now();
      const { op = 'unknown', frame } = await session.answer(line);
      const flushed = process.stdout.write(jsonLine(frame));
      const outcome = frame.ok ? 'ok' : frame.error.kind;
      printLines(process.stderr, [`${op} ${outcome} ${(performance.now() - started).toFixed(1)} ms`]);
      // A reader that has gone away makes this fail.
      const isHeard = flushed || (await once(process.stdout, 'drain').catch(() => false));
      if (session.ended || !isHeard) break;
    }
  } finally {
    session.dispose();
  }
}
