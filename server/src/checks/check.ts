import { isComponentFile, isScriptFile } from '../files';
import type { Snapshot, CheckView } from '../git';
import type { TypedFile } from '../syntax';
import type { ProjectChange } from './change/change';
import { blocks, coverageOf } from './change/coverage';
import { addExcerpts } from './change/excerpts';
import { findingsOf } from './change/findings';
import {
  compare,
  runRules,
  type ComparedViolation,
  type RuleResults,
  type ViolationsByFile,
} from './change/run-rules';
import {
  formerFilesToAsk,
  overlaysFor,
  typedViolations,
  type TypeAnswer,
  type TypeRequest,
} from './change/type-requests';
import type { FileViolations } from './file/violations';
import { impactOf } from './graph/impact';
import type { CheckResult } from './model';
import { askNative, type NativeServices } from './native/ask-native';

export interface ResultExtras {
  /** For each changed module, who imports it. */
  impact?: boolean;
  /** For each finding, its line of code. */
  excerpts?: boolean;
}

interface CheckContext extends ResultExtras {
  view: CheckView;
  typesOf: 'all' | 'subject' | 'none';
  timeoutMs?: number;
  native?: NativeServices;
  /** The files as they are saved. */
  disk: () => Promise<Snapshot>;
  /** The cached violations of the rules that need types in a commit, by path. A check adds to it. */
  typedIn: (commit: string | undefined) => Map<string, FileViolations>;
}

const NO_VIOLATIONS: FileViolations = { violations: [], sketches: [] };
const NO_ANSWER: TypeAnswer = { typed: [], gaps: [] };

/** A check pauses at each question for a compiler, which runs on another thread, and goes on with the answer. */
export type CheckSteps<Result = CheckResult> = AsyncGenerator<TypeRequest, Result, TypeAnswer>;

/** Runs one check. There are two `changes` in the middle of a merge, one from each parent. */
export async function* runCheck(
  changes: readonly [ProjectChange, ...ProjectChange[]],
  context: CheckContext,
): CheckSteps {
  const [change] = changes;
  // These rules need no types, and a compiler may already be at work on another thread.
  const compared = await Promise.all(changes.map(compare));
  const { typed, gaps } = yield* askAboutAfter(change, context);
  const after = typedViolations(change.scope.settings, typed);
  const native = context.native && (await askNative(changes, context.native));
  const results: RuleResults[] = [];
  for (const [at, one] of changes.entries()) {
    const before = isEmpty(one) ? after : yield* askAboutBefore(one, after, typed, context);
    results.push(
      await runRules(one, compared[at] ?? [], {
        before: new Map([...before, ...(native?.earlier[at] ?? [])]),
        after: new Map([...after, ...(native?.found ?? [])]),
      }),
    );
  }
  const { violations, ignored } = mergeParents(results);
  const findings = findingsOf(change, violations).filter(
    ({ introduced }) => introduced || change.scope.listsInherited,
  );
  // A new error that has stopped a checker already fails the check.
  const isStoppedByChange = findings.some(
    (one) => one.introduced && /^(?:native|syntax)\/error$/.test(one.rule),
  );
  const ofNative = native ? [...native.gaps, ...(isStoppedByChange ? [] : native.skipped)] : [];
  const coverage = coverageOf(changes, findings, [...gaps, ...ofNative]);
  const isIncomplete = coverage.gaps.some(({ required }) => required);
  if (context.excerpts) await addExcerpts(change.after.snapshot, findings);
  return {
    status: isIncomplete ? 'incomplete' : findings.some(blocks) ? 'findings' : 'clean',
    view: context.view.kind,
    commits: { before: change.before.snapshot.commit, after: change.after.snapshot.commit },
    findings,
    ignored,
    coverage,
    impact: context.impact ? impactsOf(change) : undefined,
  };
}

/** Asks about every file, as a change can break any of them. The unchanged files come first. */
async function* askAboutAfter(change: ProjectChange, context: CheckContext): CheckSteps<TypeAnswer> {
  const { after, scope } = change;
  if (context.typesOf === 'subject')
    return yield { files: [], forced: [], overlays: new Map(), isForSubject: true };
  if (context.typesOf === 'none' || (isEmpty(change) && !scope.listsInherited)) return NO_ANSWER;
  const scripts = after.graph.paths.filter((file) => isScriptFile(file) && scope.isWanted(file));
  await after.parse(scripts);
  const readable = scripts.filter((file) => after.summaries.get(file)?.problem === undefined);
  const forced = readable.filter((file) => change.hasNewContent(file));
  const files = [...readable.filter((file) => !change.hasNewContent(file)), ...forced];
  return yield* ask({ files, forced }, after.snapshot, change, context);
}

/** Asks only about the files that may have held one of the violations in `after`. */
async function* askAboutBefore(
  change: ProjectChange,
  after: ViolationsByFile,
  answers: readonly TypedFile[],
  context: CheckContext,
): CheckSteps<ViolationsByFile> {
  const { snapshot } = change.before;
  const known = context.typedIn(snapshot.commit);
  const holders = (await formerFilesToAsk(change, after, answers)).filter((file) => !isComponentFile(file));
  const files = holders.filter((file) => !known.has(file));
  const { typed } = yield* ask({ files, forced: files }, snapshot, change, context);
  const found = typedViolations(change.scope.settings, typed);
  for (const { file } of typed) known.set(file, found.get(file) ?? NO_VIOLATIONS);
  return new Map([...holders.map((file) => [file, known.get(file) ?? NO_VIOLATIONS] as const), ...found]);
}

async function* ask(
  wanted: Pick<TypeRequest, 'files' | 'forced'>,
  side: Snapshot,
  { after }: ProjectChange,
  { view, disk, timeoutMs }: CheckContext,
): CheckSteps<TypeAnswer> {
  if (wanted.files.length === 0) return NO_ANSWER;
  const unsaved = view.kind === 'worktree' ? [...(view.unsaved?.keys() ?? [])] : [];
  const inProject = unsaved.filter((file) => after.snapshot.files.has(file));
  return yield { ...wanted, timeoutMs, overlays: await overlaysFor(side, await disk(), inProject) };
}

/** In a merge, a finding that either parent had is inherited. */
function mergeParents([ours = { violations: [], ignored: 0 }, theirs]: RuleResults[]): RuleResults {
  const keyOf = ({ rule, path, range }: ComparedViolation): string => JSON.stringify([rule, path, range]);
  const newToThem = theirs && new Set(theirs.violations.filter(({ introduced }) => introduced).map(keyOf));
  for (const one of ours.violations) one.introduced &&= newToThem?.has(keyOf(one)) ?? true;
  return ours;
}

function isEmpty({ changed, deleted }: ProjectChange): boolean {
  return changed.length + deleted.length === 0;
}

/** A deleted module's impact is measured before the change. */
function impactsOf({ before, after, changedCode, deleted, scope }: ProjectChange): CheckResult['impact'] {
  const gone = deleted.filter((file) => before.outlines.has(file) && scope.isWanted(file));
  return [...impactOf(after.graph, changedCode.filter(scope.isWanted)), ...impactOf(before.graph, gone)];
}
