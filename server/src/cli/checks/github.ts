import { blocks, headlineOf, type CheckResult } from '../../checks';
import { printAnnotations, type Annotation } from '../output/github';

/** GitHub shows only the first few annotations, so the blocking ones come first. */
export function printCheckAnnotations(result: CheckResult, root: string): void {
  const gaps = result.coverage.gaps
    .filter(({ required }) => required)
    .map(({ path, reason }): Annotation => ({
      level: 'error',
      file: path,
      title: 'Not checked',
      message: reason,
    }));
  const findings = result.findings
    .toSorted((a, b) => Number(blocks(b)) - Number(blocks(a)))
    .map(({ path, range, rule, severity, message, help, introduced }): Annotation => ({
      level: introduced && severity !== 'hint' ? severity : 'notice',
      file: path,
      range,
      title: introduced ? rule : `${rule} (inherited)`,
      message: `${message} ${help}`,
    }));
  printAnnotations(root, [...gaps, ...findings], headlineOf(result));
}
