import { readEach, type Snapshot } from '../../git';
import { groupBy } from '../../group-by';
import { Lines, type Range } from '../../text';
import type { Excerpt, Finding } from '../model';

const WIDTH = 110;
const LEAD = 30;

export async function addExcerpts(snapshot: Snapshot, findings: readonly Finding[]): Promise<void> {
  const byFile = groupBy(findings, ({ path }) => [path]);
  await readEach(snapshot, byFile.keys(), (file, content) => {
    const lines = new Lines('text' in content ? content.text : '');
    for (const [line, onLine] of groupBy(byFile.get(file) ?? [], ({ range }) => [range.start.line])) {
      const text = lines.textOf(line);
      for (const finding of onLine) finding.excerpt = excerptOf(text, finding.range);
    }
  });
}

/** A finding about the whole file has no excerpt. A long line is cut to the text around the finding. */
function excerptOf(line: string, { start, end }: Range): Excerpt | undefined {
  const [from, to] = [start.column - 1, end.line === start.line ? end.column - 1 : line.length];
  const indent = line.search(/\S/);
  if (indent === -1 || (start.line === 1 && to === 0)) return undefined;
  const left = from - indent > WIDTH - LEAD ? from - LEAD : indent;
  const part = (first: number, last: number): string =>
    line.slice(Math.max(first, left), Math.min(last, left + WIDTH));
  const more = line.length > left + WIDTH ? '…' : '';
  return {
    before: (left > indent ? '…' : '') + part(left, from),
    flagged: part(from, to),
    after: part(to, line.length) + more,
  };
}
