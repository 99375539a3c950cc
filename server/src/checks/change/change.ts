import type { Captured, Snapshot } from '../../git';
import type { Cells } from '../cells';
import { LANGUAGES, languageOf } from '../languages';
import type { Language } from '../languages/language';
import type { Settings } from '../model';
import { differenceOf, findRenames, type Difference } from './renamed-files';
import { Side, type SideOptions } from './side';

interface CheckScope {
  settings: Settings;
  cells?: Cells;
  /** Whether to report findings in a file. */
  isWanted: (file: string) => boolean;
  listsInherited: boolean;
}

/** The project before and after a change, with renamed files matched up. */
export class ProjectChange {
  /** The files that are new, edited or renamed, by their present paths. */
  readonly changed: string[];
  /** The deleted files, without the renamed ones. */
  readonly deleted: string[];
  /** The files whose imports may differ now, by their text or by what it resolves to. */
  readonly withChangedImports: string[];
  private readonly renamedAway: Set<string>;

  /** The files that have changed, that import anew or that are listed are parsed on both sides. */
  static async between(
    before: Side,
    after: Side,
    scope: CheckScope,
    difference: Difference,
  ): Promise<ProjectChange> {
    const renames = await findRenames(before.snapshot, after.snapshot, difference);
    const change = new ProjectChange(before, after, scope, difference, renames);
    const { withChangedImports, listed, formerCode } = change;
    await after.parse([...withChangedImports, ...listed]);
    await before.parse([...formerCode, ...withChangedImports.flatMap((file) => change.formerOf(file) ?? [])]);
    return change;
  }

  private constructor(
    readonly before: Side,
    readonly after: Side,
    readonly scope: CheckScope,
    { added, modified, deleted }: Difference,
    private readonly renames: ReadonlyMap<string, string>,
  ) {
    this.renamedAway = new Set(renames.values());
    this.changed = [...added, ...modified].toSorted();
    this.deleted = deleted.filter((file) => !this.renamedAway.has(file));
    const resolvesAnew = new Set([
      ...[...added, ...deleted].map(languageOf),
      ...LANGUAGES.filter((language) =>
        [...this.changed, ...deleted].some((file) => mayConfigure(language, file)),
      ),
    ]);
    resolvesAnew.delete(undefined);
    const relinked = (resolvesAnew.size > 0 ? after.graph.paths : []).filter(
      (file) =>
        resolvesAnew.has(languageOf(file)) &&
        after.graph.resolutionOf(file) !== before.graph.resolutionOf(file),
    );
    this.withChangedImports = [...new Set([...this.changedCode, ...relinked])];
  }

  /** The changed files that the rules read. */
  get changedCode(): string[] {
    return this.changed.filter((file) => this.after.outlines.has(file));
  }

  /** The old paths of `changedCode`, and the deleted code files. */
  get formerCode(): string[] {
    const former = [...this.changedCode.flatMap((file) => this.formerOf(file) ?? []), ...this.deleted];
    return former.filter(
      (file) => languageOf(file) && (this.before.outlines.has(file) || this.renamedAway.has(file)),
    );
  }

  /** The files whose inherited findings are asked for. */
  get listed(): string[] {
    return this.scope.listsInherited ? this.after.graph.paths.filter(this.scope.isWanted) : [];
  }

  /** A file's path before the change; undefined for a new file. Two files share one if code moved between them. */
  formerOf(file: string): string | undefined {
    return this.renames.get(file) ?? (this.before.snapshot.files.has(file) ? file : undefined);
  }

  /** Like `formerOf`, but a new file keeps its own path. */
  originOf(file: string): string {
    return this.renames.get(file) ?? file;
  }

  /** False for a file that was only renamed. */
  hasNewContent(file: string): boolean {
    return (
      this.before.snapshot.files.get(this.originOf(file))?.id !== this.after.snapshot.files.get(file)?.id
    );
  }
}

/** It is code in the language, or may say how that code's imports resolve. */
export function concerns(language: Language, file: string): boolean {
  return language.owns(file) || mayConfigure(language, file);
}

function mayConfigure(language: Language, file: string): boolean {
  return language.mayBeManifest?.(file) ?? language.isManifest(file);
}

type Compared = Difference & { snapshot: Snapshot };

/** One change from each earlier snapshot. */
export async function changesBetween(
  [ours, ...theirs]: Captured['befores'],
  last: Snapshot,
  scope: CheckScope,
  given: SideOptions,
): Promise<[ProjectChange, ...ProjectChange[]]> {
  const compare = (snapshot: Snapshot): Compared => ({ snapshot, ...differenceOf(snapshot, last) });
  const [first, others] = [compare(ours), theirs.map(compare)];
  const changed = [first, ...others].flatMap(({ added, modified, deleted }) => [
    ...added,
    ...modified,
    ...deleted,
  ]);
  const options = { ...given, languages: languagesToCheck(last, changed, scope) };
  const listed = scope.listsInherited ? [...last.files.keys()].filter(scope.isWanted) : [];
  const after = await Side.open(last, options, new Set([...changed, ...listed]));
  const from = async ({ snapshot, ...difference }: Compared): Promise<ProjectChange> => {
    const before = await Side.open(snapshot, options, new Set(changed), after);
    return ProjectChange.between(before, after, scope, difference);
  };
  return [await from(first), ...(await Promise.all(others.map(from)))];
}

/** The languages in which a check can have findings. No file of another is read. */
function languagesToCheck(after: Snapshot, changed: readonly string[], scope: CheckScope): Language[] {
  const { settings, isWanted, listsInherited } = scope;
  const files = [...after.files.keys(), ...changed];
  return LANGUAGES.filter(
    (language) =>
      (listsInherited || changed.some((file) => concerns(language, file))) &&
      files.some((file) => concerns(language, file) && isWanted(file) && !settings.isExcluded(file)),
  );
}
