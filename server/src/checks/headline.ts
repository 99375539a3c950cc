import { plural } from '../text';
import { blocks } from './change/coverage';
import type { CheckResult } from './model';

export function headlineOf({ status, findings, ignored, coverage }: CheckResult): string {
  const blocking = findings.filter(blocks).length;
  const inherited = findings.filter(({ introduced }) => !introduced).length;
  const hints = findings.length - blocking - inherited;
  const unchecked = coverage.gaps.filter(({ required }) => required).length;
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
