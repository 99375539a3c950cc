import { blocks, headlineOf, type CheckResult, type CoverageGap, type Finding } from '../../checks';
import { groupBy } from '../../group-by';
import { terminalText } from '../../text';
import { paint, paragraphs, styled, type Line } from '../output/terminal';

const MANY_FINDINGS = 50;
const HOT_SPOTS = 10;
const MOST_GAPS = 20;
const COLOURS = { error: 'red', warning: 'yellow', hint: 'dim' } as const;

export function checkText(result: CheckResult): Line[] {
  const { findings, coverage, status } = result;
  const byFile = groupBy(findings, ({ path }) => [path]);
  return paragraphs([
    findings.length > MANY_FINDINGS ? hotSpots(findings) : [],
    ...[...byFile].map(([path, inFile]) => [paint('bold', path), ...inFile.flatMap((one) => linesOf(one))]),
    coverage.gaps.length > 0 ? [paint('bold', 'Not covered'), ...gapLines(coverage.gaps)] : [],
    [paint(status === 'clean' ? 'green' : 'red', headlineOf(result))],
  ]);
}

function hotSpots(findings: Finding[]): Line[] {
  const byCount = (some: Finding[], key: 'path' | 'rule'): [string, Finding[]][] =>
    [...groupBy(some, (one) => [one[key]])].toSorted(([, a], [, b]) => b.length - a.length);
  const rules = (some: Finding[], most: number): string =>
    byCount(some, 'rule')
      .slice(0, most)
      .map(([rule, { length }]) => `${length} ${rule}`)
      .join(', ');
  const files = byCount(findings, 'path').slice(0, HOT_SPOTS);
  return [
    paint('bold', `Hot spots among ${findings.length.toLocaleString('en')} findings`),
    ...files.map(
      ([path, inFile]) =>
        styled`${String(inFile.length).padStart(6)}  ${path}  ${paint('dim', rules(inFile, 3))}`,
    ),
    `By rule: ${rules(findings, Infinity)}`,
  ];
}

function linesOf(finding: Finding): Line[] {
  const { rule, severity, message, help, range, introduced } = finding;
  const label = paint(blocks(finding) ? COLOURS[severity] : 'dim', introduced ? severity : 'inherited');
  // Only a compiler's message may have several lines. A line break in any other message is escaped.
  const lines = rule === 'types/error' ? message.split('\n') : [message];
  return [
    ...lines.map((text, at) => {
      const lead = at === 0 ? styled`  ${range.start.line}:${range.start.column}  ${label}  ` : '    ';
      return at === lines.length - 1 ? styled`${lead}${text}  ${paint('dim', rule)}` : styled`${lead}${text}`;
    }),
    ...excerptOf(finding),
    `    ${help}`,
  ];
}

function excerptOf({ excerpt, severity }: Finding): Line[] {
  if (!excerpt) return [];
  // Escaped here too, as the marks must be as wide as what is printed.
  const show = (part: string): string => terminalText(part.replaceAll('\t', ' '));
  const [before, flagged, bar] = [show(excerpt.before), show(excerpt.flagged), paint('dim', '    │ ')];
  const marks = ' '.repeat(before.length) + '^'.repeat(Math.max(flagged.length, 1));
  return [
    styled`${bar}${before}${flagged}${show(excerpt.after)}`,
    styled`${bar}${paint(COLOURS[severity], marks)}`,
  ];
}

function gapLines(gaps: CoverageGap[]): string[] {
  const shown = gaps.toSorted((a, b) => Number(b.required) - Number(a.required)).slice(0, MOST_GAPS);
  const more =
    gaps.length > MOST_GAPS ? [`  and ${gaps.length - MOST_GAPS} more; --json lists them all`] : [];
  return [...shown.map(({ path, reason }) => `  ${path}: ${reason}`), ...more];
}
