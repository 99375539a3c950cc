import type { Snapshot, View } from '../git';
import type { Change } from './change/change';
import { blocks, coverageOf } from './change/coverage';
import { addExcerpts } from './change/excerpts';
import { findingsOf } from './change/findings';
import { judge, type Judged, type Judgement } from './change/judge';
import { formerHolders, overlaysFor, sightTyped, type TypedFile, type TypeWork } from './change/type-pass';
import type { Sighted } from './file/sightings';
import { impactOf } from './graph/impact';
import type { CheckResult, CoverageGap } from './model';

export interface Extras {
  /** For each changed module, who imports it. */
  impact?: boolean;
  /** For each finding, its line of code. */
  excerpts?: boolean;
}

interface CheckContext extends Extras {
  view: View;
  /** The files as they are saved. */
  disk: () => Promise<Snapshot>;
  /** What the rules that need types saw in a commit, by path. A check adds to it. */
  typedIn: (commit: string | undefined) => Map<string, Sighted>;
}

const NOTHING_SEEN: Sighted = { sightings: [], sketches: [] };

/** One check, from its captured sides to its result. With types, call the three methods in their order. */
export class Check {
  private typedAfter = new Map<string, Sighted>();
  private holders: string[][] = [];

  /** There is a change from each side that counts as before: two in the middle of a merge. */
  constructor(
    private readonly changes: readonly [Change, ...Change[]],
    private readonly context: CheckContext,
  ) {}

  /** Every file, as a change can break any. Those that did not change come first. */
  async typeWork(): Promise<TypeWork> {
    const [change] = this.changes;
    const { after, scope } = change;
    const isIdle = isEmpty(change) && !scope.listsInherited;
    const readable = [...after.summaries].flatMap(([file, { problem }]) =>
      problem || !scope.isWanted(file) ? [] : file,
    );
    const files = isIdle
      ? []
      : readable.toSorted((a, b) => Number(change.hasNewContent(a)) - Number(change.hasNewContent(b)));
    const insisted = files.filter((file) => change.hasNewContent(file));
    return {
      files,
      insisted,
      overlays: files.length > 0 ? await this.overlaysFor(after.snapshot) : new Map(),
    };
  }

  /** Returns what to ask about each side before. */
  async takeTypes(answers: readonly TypedFile[]): Promise<TypeWork[]> {
    this.typedAfter = sightTyped(this.changes[0].scope.settings, answers);
    this.holders = await Promise.all(
      this.changes.map((change) => formerHolders(change, this.typedAfter, answers)),
    );
    const works = this.changes.map(async (change, number): Promise<TypeWork> => {
      const known = this.typedBefore(change);
      const files = isEmpty(change) ? [] : (this.holders[number] ?? []).filter((file) => !known.has(file));
      return {
        files,
        insisted: files,
        overlays: files.length > 0 ? await this.overlaysFor(change.before.snapshot) : new Map(),
      };
    });
    return Promise.all(works);
  }

  async finish(
    answers: readonly (readonly TypedFile[])[] = [],
    typeGaps: readonly CoverageGap[] = [],
  ): Promise<CheckResult> {
    const [change] = this.changes;
    const { judged, ignored } = await this.judge(answers);
    const findings = findingsOf(change, judged).filter(
      ({ introduced }) => introduced || change.scope.listsInherited,
    );
    const coverage = coverageOf(this.changes, findings, typeGaps);
    const isIncomplete = coverage.gaps.some(({ required }) => required);
    if (this.context.excerpts) await addExcerpts(change.after.snapshot, findings);
    return {
      status: isIncomplete ? 'incomplete' : findings.some(blocks) ? 'findings' : 'clean',
      view: this.context.view.kind,
      commits: { before: change.before.snapshot.commit, after: change.after.snapshot.commit },
      findings,
      ignored,
      coverage,
      impact: this.context.impact ? impactsOf(change) : undefined,
    };
  }

  /** In a merge, what either side had is inherited. */
  private async judge(answers: readonly (readonly TypedFile[])[]): Promise<Judgement> {
    const judgements: Judgement[] = [];
    for (const [number, change] of this.changes.entries()) {
      const known = this.typedBefore(change);
      const sighted = sightTyped(change.scope.settings, answers[number] ?? []);
      for (const { file } of answers[number] ?? []) known.set(file, sighted.get(file) ?? NOTHING_SEEN);
      const held = (this.holders[number] ?? []).map(
        (file) => [file, known.get(file) ?? NOTHING_SEEN] as const,
      );
      const before = isEmpty(change) ? this.typedAfter : new Map([...held, ...sighted]);
      judgements.push(await judge(change, { before, after: this.typedAfter }));
    }
    const [ours = { judged: [], ignored: 0 }, theirs] = judgements;
    const placeOf = ({ rule, path, range }: Judged): string => JSON.stringify([rule, path, range]);
    const newToThem = theirs && new Set(theirs.judged.filter(({ introduced }) => introduced).map(placeOf));
    for (const one of ours.judged) one.introduced &&= newToThem?.has(placeOf(one)) ?? true;
    return ours;
  }

  private typedBefore({ before }: Change): Map<string, Sighted> {
    return this.context.typedIn(before.snapshot.commit);
  }

  private async overlaysFor(side: Snapshot): Promise<TypeWork['overlays']> {
    const { view, disk } = this.context;
    const known = (file: string): boolean => this.changes[0].after.snapshot.files.has(file);
    return overlaysFor(
      side,
      await disk(),
      view.kind === 'worktree' ? [...(view.unsaved?.keys() ?? [])].filter(known) : [],
    );
  }
}

function isEmpty({ changed, deleted }: Change): boolean {
  return changed.length + deleted.length === 0;
}

/** A deleted module's is the one that it had. */
function impactsOf({ before, after, changedCode, deleted, scope }: Change): CheckResult['impact'] {
  const gone = deleted.filter((file) => before.summaries.has(file) && scope.isWanted(file));
  return [...impactOf(after.graph, changedCode.filter(scope.isWanted)), ...impactOf(before.graph, gone)];
}
