import path from 'node:path';
import { diffArrays } from 'diff';
import { isCodeFile, isSourceFile, isTestFile, relativeTo } from '../../files';
import { changedSince } from '../../git';
import { readTextIfPresent } from '../../text';
import type { Reach } from './reach';
import type { FilePlan } from '../plan/plan-file';
import { partsOf } from '../symbols';

/** Lines of the present text. Where some were only deleted, `to` is the line before and `from` the line after. */
interface Hunk {
  from: number;
  to: number;
}

/** Past this many changed lines a file counts as rewritten, which bounds the cost of comparing it. */
const LIMIT = { maxEditLength: 2000 };

/** The mutants that a change affects: those on its lines, and those whose tests it changed. */
export class ChangeScope {
  private readonly hunks = new Map<string, Hunk[]>();
  /** Every changed file that is no source: a test, or what a test may use. */
  private readonly others = new Set<string>();
  /** A test that is gone cannot be run to see what it reached, but its text names the functions that it called. */
  private readonly namesInRemovedTests = new Set<string>();

  private constructor(private readonly root: string) {}

  static async since(root: string, revision: string): Promise<ChangeScope> {
    const scope = new ChangeScope(root);
    for (const change of await changedSince(root, revision)) {
      const { file } = change;
      if (!isCodeFile(file)) scope.others.add(file);
      else scope.compare(file, await change.before(), (await readTextIfPresent(path.join(root, file))) ?? '');
    }
    return scope;
  }

  /** Only a baseline can show which code a changed test reaches, so then every file may hold such a mutant. */
  mayAffect(file: string): boolean {
    return this.hunks.has(file) || this.others.size > 0;
  }

  /** Leaves only the affected mutants in each plan, and only the plans that have some. */
  narrow(plans: FilePlan[], reach: Reach): FilePlan[] {
    const isReached = reach.reachedByTestsUsing((file) => this.others.has(relativeTo(this.root, file)));
    const isAffected = (planned: FilePlan['mutants'][number]): boolean => {
      const { file, symbol, location } = planned.mutant;
      return (
        this.hunks
          .get(file)
          ?.some(({ from, to }) => location.start.line <= to && location.end.line >= from) ||
        this.namesInRemovedTests.has(partsOf(symbol).at(-1) ?? '') ||
        isReached(path.join(this.root, file), 'switch' in planned ? planned.switch : undefined)
      );
    };
    return plans
      .map((plan) => ({ ...plan, mutants: plan.mutants.filter(isAffected) }))
      .filter(({ mutants }) => mutants.length > 0);
  }

  private compare(file: string, before: string, after: string): void {
    const [old = [], present = []] = [before, after].map((text) => text.split(/\r\n?|\n/));
    const parts = diffArrays(old, present, LIMIT) ?? [
      { value: old, removed: true, added: false },
      { value: present, removed: false, added: true },
    ];
    const hunks: Hunk[] = [];
    let line = 1;
    for (const { value, added, removed } of parts) {
      if (added || removed) hunks.push({ from: line, to: line + (added ? value.length : 0) - 1 });
      if (!removed) line += value.length;
      else if (isTestFile(file))
        for (const name of value.join('\n').match(/[$\p{ID_Continue}]+/gu) ?? [])
          this.namesInRemovedTests.add(name);
    }
    if (hunks.length === 0) return;
    if (isSourceFile(file)) this.hunks.set(file, hunks);
    else this.others.add(file);
  }
}
