import path from 'node:path';
import { foldGaps, gapLabel, headline, overviewOf, worthOf, type GapRun } from '../gaps';
import { findUp, relativeTo } from '../source';
import { printable } from './terminal';

/** Workflow commands that annotate a pull request. GitHub shows only the first few, so the worthiest lead. */
export function gapsGithub({ results }: GapRun, root: string): string {
  const repository = findUp(root, '.git') ?? root;
  const gaps = Object.values(results.files)
    .flatMap(foldGaps)
    .toSorted((a, b) => worthOf(b) - worthOf(a));
  const annotations = gaps.map((folded) => {
    const { start, end } = folded.location;
    const [{ file, gap }] = folded.mutants;
    const properties = {
      file: relativeTo(repository, path.join(root, file)),
      line: start.line,
      endLine: end.line,
      // GitHub takes columns only within one line.
      ...(start.line === end.line && { col: start.column, endColumn: end.column }),
      title: `${gap.class}: ${gapLabel(folded)}`,
    };
    const written = Object.entries(properties).map(
      ([name, value]) => `${name}=${escape(String(value), /[%\n:,]/g)}`,
    );
    return `::warning ${written.join(',')}::${escape(gap.directive, /[%\n]/g)}`;
  });
  return `${[...annotations, headline(overviewOf(results))].join('\n')}\n`;
}

function escape(text: string, marks: RegExp): string {
  return printable(text).replace(marks, encodeURIComponent);
}
