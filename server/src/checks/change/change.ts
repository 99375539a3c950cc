import { isCodeFile } from '../../files';
import type { Cells } from '../cells';
import type { Settings } from '../model';
import { differenceOf, findRenames, type Difference } from './renamed-files';
import type { Side } from './side';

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
  private readonly renamedAway: Set<string>;
  private readonly mayResolveAnew: boolean;

  static async between(before: Side, after: Side, scope: CheckScope): Promise<ProjectChange> {
    const difference = differenceOf(before.snapshot, after.snapshot);
    return new ProjectChange(
      before,
      after,
      scope,
      difference,
      await findRenames(before.snapshot, after.snapshot, difference),
    );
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
    this.mayResolveAnew =
      [...added, ...deleted].some(isCodeFile) ||
      [...this.changed, ...deleted].some((file) => /\.(?:json|yaml)$/.test(file));
  }

  /** The changed files that the rules read. */
  get changedCode(): string[] {
    return this.changed.filter((file) => this.after.summaries.has(file));
  }

  /** The old paths of `changedCode`, and the deleted code files. */
  get formerCode(): string[] {
    const former = [...this.changedCode.flatMap((file) => this.formerOf(file) ?? []), ...this.deleted];
    return former.filter(
      (file) => isCodeFile(file) && (this.before.summaries.has(file) || this.renamedAway.has(file)),
    );
  }

  /** The files whose imports may resolve differently now. */
  get withChangedImports(): string[] {
    return this.mayResolveAnew ? this.after.graph.paths : this.changedCode;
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
