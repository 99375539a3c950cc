import { code, fenced, inline, linkTo, plural } from '../../text';
import type { FoldedGap, GapResults, JudgedMutant } from '../model';
import { byFunction, overviewOf, type FunctionGaps } from './overview';
import { witnessedIn, witnessSentence } from './witness';
import {
  diffOf,
  directiveOf,
  functionName,
  gapLabel,
  headline,
  othersOf,
  replayLine,
  sideNote,
  testName,
} from './wording';

const SUMMARY_MARK = '<!-- ts-oracle gap summary, format 1 -->';
export const SUMMARY_END = '<!-- end of the gap summary -->';

/** `linkBase` leads from the folder of the page to the root. */
export function renderSummary(results: GapResults, linkBase: string): string {
  const overview = overviewOf(results);
  const link = ({ file, location: { start } }: JudgedMutant): string =>
    `[Line ${start.line}](${linkTo(`${linkBase}/${file}`, start.line)})`;
  const undecided = Object.values(results.files)
    .flatMap(({ mutants }) => mutants)
    .filter(
      ({ status, gap, accepted }) =>
        !gap && !accepted && ['Pending', 'Ignored', 'CompileError'].includes(status),
    );
  const blocks = [
    SUMMARY_MARK,
    '# Gap report',
    headline({ ...overview, tests: overview.tests?.map(code) }),
    ...list(overview.legend.map(({ name, legend, count }) => `**${name}** (${count}): ${legend}`)),
    ...byFunction(results, overview.ranked).flatMap((gaps) => functionSection(gaps, link)),
    ...section(
      'Minor and accepted gaps',
      overview.foldedAway.map((gap) => {
        const [mutant] = gap.mutants;
        return `${code(functionName(mutant))}, ${link(mutant)}: ${code(gapLabel(gap))} (${mutant.id}) is ${code(sideNote(gap))}`;
      }),
    ),
    ...section(
      'Functions that no test file owns',
      overview.unowned.map(
        (unowned) => `${code(functionName(unowned))}: ${plural(unowned.mutants, 'mutant')}`,
      ),
    ),
    ...section(
      'Not judged',
      undecided.map(
        (mutant) =>
          `${code(functionName(mutant))}, ${link(mutant)}: ${code(mutant.label)} is ${mutant.status}: ${code(mutant.reason ?? '')}`,
      ),
    ),
    ...section(
      'Files left out',
      overview.leftOut.map(({ file, reason }) => `${code(file)}: ${code(reason)}`),
    ),
    ...section(
      'Tests that fail with no mutant, and were set aside',
      overview.setAside.map((test) => `${code(testName(test))}: ${code(test.message)}`),
    ),
    SUMMARY_END,
  ];
  return `${blocks.join('\n\n')}\n`;
}

function functionSection(
  { source, owners, gaps, ...place }: FunctionGaps,
  link: (mutant: JudgedMutant) => string,
): string[] {
  return [
    `## ${code(functionName(place))}`,
    ...(owners.length > 0 ? [`Owners: ${owners.map(code).join(', ')}`] : []),
    ...gaps.flatMap((gap) => [
      `### ${link(gap.mutants[0])}, ${gap.mutants[0].gap.class}: ${code(gapLabel(gap))}`,
      ...gapInFull(source, gap),
    ]),
  ];
}

/** A gap's directive, its diff or its unreached code, and its replay line, as blocks of Markdown. */
export function gapInFull(source: string, gap: FoldedGap): string[] {
  const { kind, code: text } = gap;
  const [mutant] = gap.mutants;
  const directive = inline(directiveOf(gap));
  if (kind === 'unapplied') return [directive];
  const shown = kind === 'unreached' ? fenced('', text) : fenced('diff', diffOf(source, mutant));
  const others = othersOf(gap).map(
    (other) =>
      `Line ${other.location.start.line}, ${code(other.label)} (${other.id}): ${inline(other.gap?.step ?? '')}`,
  );
  const sameCause = others.length > 0 ? ['With the same cause:', ...list(others)] : [];
  const witnessed = witnessedIn(gap);
  const witness = witnessed ? [inline(`${witnessSentence(witnessed)}.`)] : [];
  return [directive, ...witness, shown, ...sameCause, `Replay: ${code(replayLine(mutant))}`];
}

function section(title: string, items: string[]): string[] {
  return items.length > 0 ? [`## ${title}`, ...list(items)] : [];
}

function list(items: string[]): string[] {
  return items.length > 0 ? [items.map((item) => `- ${item}`).join('\n')] : [];
}
