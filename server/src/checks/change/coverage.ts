import { isCodeFile, isOtherLanguageFile } from '../../files';
import type { CheckResult, CoverageGap, Finding } from '../model';
import type { ProjectChange } from './change';

const NOT_READ = {
  link: 'It is a symbolic link, and links are not followed.',
  submodule: 'It is a submodule. Run the check inside it.',
  language: 'It is neither TypeScript nor JavaScript.',
};

/** In a merge, `changes` has one entry per parent, and a file counts as changed if it differs from all of them. */
export function coverageOf(
  [change, ...others]: readonly [ProjectChange, ...ProjectChange[]],
  findings: readonly Finding[],
  typeGaps: readonly CoverageGap[],
): CheckResult['coverage'] {
  const { after, scope } = change;
  const isEdited = (file: string): boolean => [change, ...others].every((one) => one.hasNewContent(file));
  const kindOf = (file: string): keyof typeof NOT_READ | undefined =>
    after.snapshot.files.get(file)?.kind ?? (isOtherLanguageFile(file) ? 'language' : undefined);
  const isSource = (file: string): boolean =>
    isCodeFile(file) || isOtherLanguageFile(file) || kindOf(file) === 'submodule';
  const asked = new Set([
    ...change.changed.filter((file) => others.length === 0 || isEdited(file)),
    ...change.listed,
  ]);
  const considered = [...asked].filter(
    (file) => isSource(file) && scope.isWanted(file) && !scope.settings.isExcluded(file),
  );
  // A file with a blocking syntax error already fails the check, so it need not make it incomplete too.
  const blocked = new Set(
    findings.flatMap((one) => (one.rule === 'syntax/error' && blocks(one) ? one.path : [])),
  );

  const gaps = considered.flatMap((path): CoverageGap[] => {
    const [kind, reason] = [kindOf(path), after.summaries.get(path)?.problem];
    if (kind) return [{ path, reason: NOT_READ[kind], required: false }];
    return reason === undefined ? [] : [{ path, reason, required: isEdited(path) && !blocked.has(path) }];
  });
  const filesCovered = considered.length - gaps.length;
  // An unchanged file that cannot be read matters too: it may be part of a cycle or a duplicate.
  for (const [path, { problem, isTransient }] of considered.some(isCodeFile) ? after.summaries : []) {
    if (problem !== undefined && !asked.has(path))
      gaps.push({ path, reason: problem, required: isTransient ?? false });
  }
  return { filesConsidered: considered.length, filesCovered, gaps: [...gaps, ...typeGaps] };
}

export function blocks({ introduced, severity }: Finding): boolean {
  return introduced && severity !== 'hint';
}
