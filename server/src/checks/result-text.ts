import { firstOf, plural } from '../text';
import { blocks } from './change/coverage';
import type { CheckResult, Finding } from './model';

const MOST_FINDINGS = 20;
const MOST_GAPS = 5;

export function headlineOf({ status, findings, ignored, coverage }: CheckResult): string {
  const blocking = findings.filter(blocks).length;
  const inherited = findings.filter(({ introduced }) => !introduced).length;
  const hints = findings.length - blocking - inherited;
  const unchecked = new Set(coverage.gaps.flatMap(({ path, required }) => (required ? path : []))).size;
  const verdict =
    blocking > 0
      ? `${plural(blocking, 'finding')} introduced`
      : hints > 0
        ? 'Nothing that blocks'
        : 'Nothing introduced';
  const more = [
    hints > 0 && plural(hints, 'hint'),
    inherited > 0 && `${inherited} inherited`,
    ignored > 0 && `${ignored} ignored`,
  ];
  const line = `${[verdict, ...more.filter(Boolean)].join(', ')}; ${plural(coverage.filesCovered, 'file')} checked.`;
  return status === 'incomplete'
    ? `Incomplete: ${plural(unchecked, 'file')} could not be checked. ${line}`
    : line;
}

/** A short form for coding agents, whose context is limited. Blocking findings come first. */
export function briefOf(result: CheckResult): string[] {
  const findings = result.findings.toSorted((a, b) => Number(blocks(b)) - Number(blocks(a)));
  const gaps = result.coverage.gaps.toSorted((a, b) => Number(b.required) - Number(a.required));
  return [
    headlineOf(result),
    ...firstOf(findings.map(findingLine), MOST_FINDINGS),
    ...firstOf(
      gaps.map(({ path, reason }) => `Not covered: ${path}: ${reason}`),
      MOST_GAPS,
    ),
  ];
}

function findingLine({ path, range: { start }, rule, severity, introduced, message, help }: Finding): string {
  return `${path}:${start.line}:${start.column} ${introduced ? severity : 'inherited'} ${rule}: ${message} ${help}`;
}
