import { applyEdits, Lines, type Range } from '../../source';
import type { FoldedGap, Tally } from '../gap';
import type { Mutant, TestCase } from '../model';

export function testName({ file, titles }: Pick<TestCase, 'file' | 'titles'>): string {
  return [file, ...titles].join(' > ');
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function totalsLine({ total, detected, survived, unreached, pending, ignored }: Tally): string {
  const rare = Object.entries({ pending, ignored }).filter(([, count]) => count > 0);
  const parts = [...Object.entries({ detected, survived, unreached }), ...rare].map(
    ([name, count]) => `${count} ${name}`,
  );
  return `${plural(total, 'mutant')}: ${parts.join(', ')}`;
}

const QUOTED_LENGTH = 40;

/** Part of a line is quoted, because the rest of that line may well run. */
export function nameRegion({ location: { start, end }, code }: { location: Range; code: string }): string {
  if (start.line < end.line) return `lines ${start.line}-${end.line}`;
  const characters = Array.from(code);
  return `\`${characters.slice(0, QUOTED_LENGTH).join('')}${characters.length > QUOTED_LENGTH ? '…' : ''}\``;
}

export function regionLine(source: string, { location, span, mutants }: FoldedGap): string {
  const region = nameRegion({ location, code: source.slice(span.start, span.end) });
  return `no test runs ${region} (${plural(mutants.length, 'mutant')})`;
}

/** The lines that a mutant changes, marked with `-` and `+`. */
export function diffOf(source: string, { span, location, replacement }: Mutant): string {
  const start = new Lines(source).offsetAt({ line: location.start.line, column: 1 });
  const end = span.end + source.slice(span.end).search(/[\r\n]|$/);
  const [before = [], after = []] = [[], [{ ...span, text: replacement }]].map((edits) =>
    applyEdits(source, edits, { start, end }).split(/\r\n?|\n/),
  );
  while (before.length > 1 && after.length > 0 && before[0] === after[0])
    [before, after].forEach((lines) => lines.shift());
  while (before.length > 1 && after.length > 0 && before.at(-1) === after.at(-1))
    [before, after].forEach((lines) => lines.pop());
  const added = after.filter((line) => line.trim() !== '');
  return [...before.map((line) => `- ${line}`), ...added.map((line) => `+ ${line}`)].join('\n');
}
