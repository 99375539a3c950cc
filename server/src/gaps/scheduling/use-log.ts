import type { FileRun } from '../probe/core/protocol';
import type { TestFile } from '../runners/runner';

/** The paths that each test file has used in any of its runs, with a mutant on or not. */
export class UseLog {
  readonly byRunner = new Set<string>();
  private readonly byUnit = new Map<TestFile, Set<string>>();

  note(ran: TestFile, { used = [], usedByRunner = [] }: FileRun): void {
    const unit = ran.partOf ?? ran;
    const known = this.byUnit.get(unit) ?? new Set([unit.path, ...(unit.members ?? [])]);
    this.byUnit.set(unit, known);
    for (const file of used) known.add(file);
    for (const file of usedByRunner) this.byRunner.add(file);
  }

  of(unit: TestFile): ReadonlySet<string> {
    return this.byUnit.get(unit) ?? new Set();
  }

  forget(unit: TestFile): void {
    this.byUnit.delete(unit);
  }
}
