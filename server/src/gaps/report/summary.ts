import { foldGaps, tally, type FoldedGap } from '../gap';
import type { FileResult, GapResults, JudgedMutant } from '../model';
import { diffOf, plural, totalsLine } from './wording';

const SUMMARY_MARK = '<!-- ts-oracle gap summary, format 1 -->';

/** `linkBase` leads from the folder of the page to the root. */
export function renderSummary({ files }: GapResults, linkBase: string): string {
  const entries = Object.entries(files);
  const totals = totalsLine(tally(entries.flatMap(([, { mutants }]) => mutants)));
  const sections = entries.flatMap(([file, result]) => fileSection(file, result, linkBase));
  return `${[SUMMARY_MARK, '# Gap report', `${totals}.`, ...sections].join('\n\n')}\n`;
}

function fileSection(file: string, { source, mutants }: FileResult, linkBase: string): string[] {
  const url = `${linkBase}/${file}`
    .split('/')
    .map((part) => encodeURIComponent(part).replace(/[()]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`))
    .join('/');
  const place = ({ location: { start }, symbol }: JudgedMutant): string =>
    `[Line ${start.line}](${url}#L${start.line})${symbol && ` in ${code(symbol)}`}`;
  const gapBlock = (gap: FoldedGap): string[] => {
    const [mutant] = gap.mutants;
    if (!mutant) return [];
    if (gap.kind === 'unreached') {
      const unreached = source.slice(gap.span.start, gap.span.end);
      return [
        `${place(mutant)}: no test runs this (${plural(gap.mutants.length, 'mutant')}).`,
        fenced('', unreached),
      ];
    }
    const testFiles = [...new Set(mutant.coveredBy.map((test) => test.file))];
    const ranIt =
      testFiles.length > 0
        ? ` ${plural(mutant.coveredBy.length, 'test')} in ${testFiles.map(code).join(', ')}`
        : ' the tests';
    const replay = code(`ts-oracle gaps --mutant ${mutant.id}`);
    return [
      `${place(mutant)}: ${code(mutant.label)} survived${ranIt}. Replay: ${replay}`,
      fenced('diff', diffOf(source, mutant)),
    ];
  };
  const undecided = mutants
    .filter(({ status }) => status === 'Pending' || status === 'Ignored')
    .map(
      (mutant) =>
        `- ${place(mutant)}: ${code(mutant.label)} is ${mutant.status.toLowerCase()}: ${code(mutant.reason ?? '')}`,
    );
  const blocks = [
    ...foldGaps(mutants).flatMap(gapBlock),
    ...(undecided.length > 0 ? [undecided.join('\n')] : []),
  ];
  return blocks.length > 0 ? [`## ${code(file)}`, `${totalsLine(tally(mutants))}.`, ...blocks] : [];
}

/** Project text goes only inside code spans and blocks, whose fence is longer than any run of backticks in it. */
function fenceFor(text: string, shortest: number): string {
  return '`'.repeat(Math.max(shortest, ...Array.from(text.matchAll(/`+/g), ([run]) => run.length + 1)));
}

function code(text: string): string {
  const fence = fenceFor(text, 1);
  const padding = fence.length > 1 ? ' ' : '';
  return fence + padding + text.replace(/\s+/g, ' ') + padding + fence;
}

function fenced(language: string, text: string): string {
  const fence = fenceFor(text, 3);
  return `${fence}${language}\n${text}\n${fence}`;
}
