// The rules that turn what test workers saw into a result, or into a request for a fresh run. Nothing here runs anything.
import { pathsOf, type FileBaseline } from '../baseline/baseline';
import type { FreshRunCause } from '../causes';
import type { MutantFindings } from '../classes/gap-class';
import { coveredBy } from '../coverage/covering-tests';
import type { MutantCase } from '../coverage/mutant-case';
import type { BlindSpot } from '../coverage/reach';
import { compareWithBaseline, joinValues } from './evidence';
import type { FreshTrial } from './fresh-trials';
import { testTimeoutIn } from './jobs';
import type { RunEvidence } from './mutant-trial';
import {
  isDetected,
  isPossibleInSandbox,
  outcomeOfFailure,
  pending,
  type Outcome,
  type TestResult,
} from './outcome';

/** A mutant that the test workers leave to a fresh run. */
export interface FreshCase extends FreshTrial {
  item: MutantCase;
  cause: FreshRunCause;
  /** The test files that failed in a worker, or did not end there. A run of them alone is quicker, and comes first. */
  likelyKillers?: string[];
  /** What the result is if the fresh run passes. */
  ifPassing: Pick<TestResult, 'outcome' | 'findings'>;
}

/** `evidence` is absent for a mutant that no test reaches. */
export function conclude(root: string, item: MutantCase, evidence?: RunEvidence): TestResult | FreshCase {
  const { builtOutput: file, nearestCoverage, failingTest: test } = item;
  if (!evidence && test) return resultOrFreshRun(item, pending({ kind: 'only-failing-test', test }));
  if (!evidence)
    return file === undefined
      ? resultOrFreshRun(item, { status: 'NoCoverage' }, { nearestCoverage })
      : resultOrFreshRun(item, pending({ kind: 'built-output', file }));
  switch (evidence.kind) {
    case 'passed': {
      const passes = new Map(
        item.covering.map((own) => [
          own,
          own.passed ?? compareWithBaseline(root, item, own, evidence.traces.get(own.baseline)),
        ]),
      );
      const result = resultOrFreshRun(
        item,
        { status: 'Survived' },
        { measured: joinValues([...passes.values()]) },
      );
      return 'cause' in result ? result : { ...result, passes };
    }
    case 'failed': {
      const { failure, baseline } = evidence;
      const result = resultOrFreshRun(item, outcomeOfFailure(root, failure, baseline.file.path));
      return 'cause' in result ? startingWith(baseline, result) : result;
    }
    case 'pending':
      return resultOrFreshRun(item, pending(evidence.cause));
    case 'needs-fresh-run': {
      const { cause, baseline } = evidence;
      const fresh = freshCase(item, { cause, files: allTestsOf(item) });
      return baseline && cause.kind === 'long-loop' ? startingWith(baseline, fresh) : fresh;
    }
    default: {
      // The guard has blocked the mutant. A sandbox may be able to let it go on.
      const blocked = pending({ kind: 'blocked', action: evidence.action });
      if (!isPossibleInSandbox(evidence.action)) return resultOrFreshRun(item, blocked);
      return {
        ...freshCase(item, { cause: { kind: 'blocked' }, files: allTestsOf(item) }),
        outcomeIfNoSandbox: blocked,
      };
    }
  }
}

/** The workers' outcome stands, unless tests that they cannot watch could still change it. */
function resultOrFreshRun(
  item: MutantCase,
  outcome: Outcome,
  findings?: MutantFindings,
): TestResult | FreshCase {
  const isFinal = isDetected(outcome) || (outcome.status === 'Pending' && item.covering.length > 0);
  // A worker keeps an import that the real mutant would lose, so there even a kill needs a fresh run.
  const spot = item.erasedImport ?? (isFinal ? undefined : item.blindSpot);
  if (!spot) return { outcome, ranIn: 'worker', coveredBy: coveredBy(item), findings };
  const isUnreached = outcome.status === 'NoCoverage' && !item.blindSpot;
  return {
    ...freshCase(item, spot),
    ifPassing: { outcome: { status: isUnreached ? 'NoCoverage' : 'Survived' }, findings },
  };
}

function startingWith({ file }: FileBaseline, fresh: FreshCase): FreshCase {
  const own = pathsOf(file);
  return own.length === fresh.stages[0]?.length ? fresh : { ...fresh, likelyKillers: own };
}

export function freshCase(item: MutantCase, { cause, files }: BlindSpot): FreshCase {
  // Only in a sandbox can the mutant be on disk, where a program other than Node finds it.
  const needsDisk = item.blindSpot?.cause.kind === 'read-by-program';
  return {
    item,
    cause,
    mutant: item.mutant,
    source: item.plan.source,
    stages: [files],
    testTimeoutMs: testTimeoutIn(item.covering.map(({ baseline }) => baseline)),
    outcomeIfNoSandbox: needsDisk ? pending({ kind: 'read-by-program' }) : undefined,
    ifPassing: { outcome: { status: 'Survived' } },
  };
}

export function concludeFresh({ item, ifPassing }: FreshCase, outcome: Outcome): TestResult {
  // A fresh run does not show which tests reach a mutant.
  const test =
    outcome.status === 'Survived' && item.covering.length === 0 && (outcome.failingTest ?? item.failingTest);
  if (test)
    return { ranIn: 'fresh run', coveredBy: [], outcome: pending({ kind: 'only-failing-test', test }) };
  return {
    ranIn: 'fresh run',
    coveredBy: coveredBy(item),
    ...(outcome.status === 'Survived' ? ifPassing : { outcome }),
  };
}

/** Every test file that could detect the mutant. `undefined` means the whole suite. */
function allTestsOf({ covering, blindSpot }: MutantCase): string[] | undefined {
  if (blindSpot && !blindSpot.files) return undefined;
  return [
    ...new Set([...covering.flatMap(({ baseline }) => pathsOf(baseline.file)), ...(blindSpot?.files ?? [])]),
  ];
}
