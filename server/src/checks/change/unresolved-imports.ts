// Imports that name a missing part of the project. A cycle through one would be missed, so each is a coverage gap.
import { isCodeFile } from '../../files';
import { groupBy } from '../../group-by';
import type { StoredImport } from '../file/analysis';
import { languageOf } from '../languages';
import type { CoverageGap } from '../model';
import type { ProjectChange } from './change';
import type { Side } from './side';

const HELP =
  'Correct it, or if that file is generated or installed, add a ts-oracle-ignore comment for graph/cycle.';

/** Only one that the change has broken makes the check incomplete. */
export function unresolvedImports(changes: readonly [ProjectChange, ...ProjectChange[]]): CoverageGap[] {
  const [{ after, scope, withChangedImports, listed }] = changes;
  const rule = scope.settings.rules.get('graph/cycle');
  const relinked = new Set(withChangedImports);
  const files = [...new Set([...relinked, ...listed])].filter(
    (path) =>
      !isCodeFile(path) &&
      scope.isWanted(path) &&
      rule?.appliesTo(path) &&
      !after.outlines.get(path)?.isGenerated,
  );
  return files.flatMap((path) => {
    const missing = requiredBy(after, path).filter(
      ({ specifier }) =>
        !after.graph.targetsOf(path, specifier) ||
        changes.every((change) => hasLostItsFile(change, path, specifier)),
    );
    const isNew = (one: StoredImport): boolean =>
      changes.every((change) => !wasMissing(change, path, one, missing.length));
    return Array.from(
      groupBy(missing, ({ range }) => [range.start.line]),
      ([line, onLine]) => ({
        path,
        reason: `The import of \`${onLine[0]?.shown ?? onLine[0]?.specifier}\` on line ${line} names no file of the project. ${languageOf(path)?.unresolvedHelp ?? HELP}`,
        required: relinked.has(path) && onLine.some(isNew),
      }),
    );
  });
}

function requiredBy(side: Side, path: string): StoredImport[] {
  return side.graph
    .importsOf(path)
    .filter(({ isOptional, range }) => !isOptional && !side.isIgnored('graph/cycle', { path, range }));
}

/** A file that has moved may name the same missing file in another way. */
function wasMissing(change: ProjectChange, path: string, one: StoredImport, count: number): boolean {
  const [{ before }, former] = [change, change.formerOf(path)];
  if (former === undefined || !before.outlines.has(former)) return false;
  const missing = requiredBy(before, former).filter(
    ({ specifier }) => !before.graph.targetsOf(former, specifier),
  );
  const nameOf = ({ shown, specifier }: StoredImport): string => shown ?? specifier;
  return (
    missing.some((other) => nameOf(other) === nameOf(one)) || (former !== path && missing.length >= count)
  );
}

/** Once its file is gone, an import may look like that of an installed package, or of a name in the package above. */
function hasLostItsFile(change: ProjectChange, path: string, specifier: string): boolean {
  const { before, after } = change;
  const former = change.formerOf(path) ?? '';
  if (after.graph.hasUnits(path) || !before.outlines.get(former)?.specifiers.includes(specifier))
    return false;
  const lost = before.graph.targetsOf(former, specifier)?.at(-1);
  const isGone = lost !== undefined && !after.snapshot.files.has(lost);
  return (
    isGone && (after.graph.targetsOf(path, specifier) ?? []).every((file) => !change.changed.includes(file))
  );
}
