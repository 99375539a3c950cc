import { isOtherLanguageFile } from '../../files';
import { languageOf } from '../languages';
import type { CheckResult, CoverageGap, Finding } from '../model';
import type { ProjectChange } from './change';
import { unresolvedImports } from './unresolved-imports';

const NOT_READ = {
  link: 'It is a symbolic link, and links are not followed.',
  submodule: 'It is a submodule. Run the check inside it.',
  language: 'No rule reads its language.',
};

/** In a merge, `changes` has one entry per parent, and a file counts as changed if it differs from all of them. */
export function coverageOf(
  changes: readonly [ProjectChange, ...ProjectChange[]],
  findings: readonly Finding[],
  toolGaps: readonly CoverageGap[],
): CheckResult['coverage'] {
  const [change, ...others] = changes;
  const { after, scope } = change;
  const isEdited = (file: string): boolean => changes.every((one) => one.hasNewContent(file));
  const kindOf = (file: string): keyof typeof NOT_READ | undefined => {
    const { kind } = after.snapshot.files.get(file) ?? {};
    if (kind === 'submodule' || languageOf(file)) return kind;
    return isOtherLanguageFile(file) ? (kind ?? 'language') : undefined;
  };
  const isRead = (file: string): boolean =>
    after.outlines.has(file) && !after.outlines.get(file)?.isGenerated;
  const asked = new Set([
    ...change.changed.filter((file) => others.length === 0 || isEdited(file)),
    ...change.listed,
  ]);
  const considered = [...asked].filter(
    (file) => (isRead(file) || kindOf(file)) && scope.isWanted(file) && !scope.settings.isExcluded(file),
  );
  // A file with a blocking syntax error already fails the check, so it need not make it incomplete too.
  const blocked = new Set(
    findings.flatMap((one) => (one.rule === 'syntax/error' && blocks(one) ? one.path : [])),
  );

  const gaps = considered.flatMap((path): CoverageGap[] => {
    const kind = kindOf(path);
    if (kind) return [{ path, reason: NOT_READ[kind], required: false }];
    const { problem: reason, isPartlyRead } = after.summaries.get(path) ?? {};
    const required = isEdited(path) && !blocked.has(path) && !isPartlyRead;
    return reason === undefined ? [] : [{ path, reason, required }];
  });
  const filesCovered = considered.length - gaps.length;
  // An unchanged file that cannot be read matters too: it may be part of a cycle or a duplicate.
  for (const [path, outline] of considered.some(languageOf) ? after.outlines : []) {
    const reason = outline.problem ?? after.summaries.get(path)?.problem;
    if (reason !== undefined && !asked.has(path))
      gaps.push({ path, reason, required: outline.isTransient ?? false });
  }
  return {
    filesConsidered: considered.length,
    filesCovered,
    gaps: [...gaps, ...unparsedManifests(changes), ...unresolvedImports(changes), ...toolGaps],
  };
}

/** Only one that the change has broken makes the check incomplete. */
function unparsedManifests(changes: readonly [ProjectChange, ...ProjectChange[]]): CoverageGap[] {
  const [{ after, scope }] = changes;
  return [...after.unparsedManifests]
    .filter((path) => scope.isWanted(path) && !scope.settings.isExcluded(path))
    .map((path) => ({
      path,
      reason: 'It does not parse, so the imports that it decides are unknown. Correct it, or exclude it.',
      required: changes.every((change) => !change.before.unparsedManifests.has(change.originOf(path))),
    }));
}

export function blocks({ introduced, severity }: Finding): boolean {
  return introduced && severity !== 'hint';
}
