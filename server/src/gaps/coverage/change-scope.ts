import path from 'node:path';
import { diffArrays } from 'diff';
import { isCodeFile, isSourceFile, isTestFile } from '../../files';
import { changedSince } from '../../git';
import { readTextIfPresent } from '../../text';
import type { Mutant } from '../model';

/** Lines of the present text. Where some were only deleted, `to` is the line before and `from` the line after. */
interface Hunk {
  from: number;
  to: number;
}

/** Past this many changed lines a file counts as rewritten, which bounds the cost of comparing it. */
const LIMIT = { maxEditLength: 2000 };

/** A changed file that is no source: a test, or what a test may use. */
export interface TestChange {
  file: string;
  /** Absent if it is not code. */
  before?: string;
  isRemoved: boolean;
  /** The names in its removed lines. If the old text cannot be run, these tell which functions it called. */
  lostNames: Set<string>;
}

/** What has changed since a commit: lines of the source, and tests. */
export class ChangeScope {
  /** Only those that can open a gap, which a new file or a snapshot cannot. */
  readonly testChanges: TestChange[] = [];
  private readonly hunks = new Map<string, Hunk[]>();

  static async since(root: string, revision: string): Promise<ChangeScope> {
    const scope = new ChangeScope();
    for (const change of await changedSince(root, revision)) {
      const { file, isNew } = change;
      if (!isSourceFile(file) && (isNew || file.endsWith('.snap'))) continue;
      if (!isCodeFile(file)) scope.testChanges.push({ file, isRemoved: false, lostNames: new Set() });
      else scope.compare(file, await change.before(), await readTextIfPresent(path.join(root, file)));
    }
    return scope;
  }

  /** Only a run can show which code a changed test reached, so then every file may hold a mutant that counts. */
  mayAffect(file: string): boolean {
    return this.hunks.has(file) || this.testChanges.length > 0;
  }

  isOnChangedLines({ file, location }: Mutant): boolean {
    const hunks = this.hunks.get(file) ?? [];
    return hunks.some(({ from, to }) => location.start.line <= to && location.end.line >= from);
  }

  private compare(file: string, before: string, after: string | undefined): void {
    const [old = [], present = []] = [before, after ?? ''].map((text) => text.split(/\r\n?|\n/));
    const parts = diffArrays(old, present, LIMIT) ?? [
      { value: old, removed: true, added: false },
      { value: present, removed: false, added: true },
    ];
    const hunks: Hunk[] = [];
    const lostNames = new Set<string>();
    let line = 1;
    for (const { value, added, removed } of parts) {
      if (added || removed) hunks.push({ from: line, to: line + (added ? value.length : 0) - 1 });
      if (!removed) line += value.length;
      else if (isTestFile(file))
        for (const name of value.join('\n').match(/[$\p{ID_Continue}]+/gu) ?? []) lostNames.add(name);
    }
    if (hunks.length === 0) return;
    if (isSourceFile(file)) this.hunks.set(file, hunks);
    else this.testChanges.push({ file, before, isRemoved: after === undefined, lostNames });
  }
}
