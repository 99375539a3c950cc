// A short form of a result, for coding agents, whose context is limited.
import { firstOf } from '../text';
import { blocks } from './change/coverage';
import { headlineOf } from './headline';
import type { CheckResult, Finding } from './model';

const MOST_FINDINGS = 20;
const MOST_GAPS = 5;

/** Blocking findings come first. Findings past the limit are only counted. */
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
