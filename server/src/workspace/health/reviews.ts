import type { QueueEntry, Review } from '../../../../shared/health';
import { otherLanguagesIn } from '../../checks';
import { assignRunners, defaultSources, unusedCache } from '../../gaps';
import { approve, awaitingApproval, runReview, type ReviewedProject, type TestActions } from '../../health';
import { Refusal, unlessRefused } from '../../refusal';
import type { Workspace } from '../workspace';
import { checksGauge } from './checks';
import { readGapReport } from './gap-report';
import { setUpGauge } from './set-up';
import { readSubject, type Subject } from './subject';
import { typeErrorGauge } from './type-errors';

type ReviewOptions = Pick<Subject, 'node' | 'native' | 'signal'> & { dryRun?: boolean };

export async function reviewHealth(workspace: Workspace, options: ReviewOptions): Promise<Review> {
  try {
    return await runReview(await projectOf(workspace, options));
  } catch (error) {
    if (options.signal.aborted) throw new Refusal('The review was stopped.', 'Ask for it again.');
    throw error;
  }
}

/** The entry point supplies `tests`, since each one shows a run's progress in its own way. */
export async function approveAction(
  workspace: Workspace,
  id: string,
  tests: TestActions,
  options: ReviewOptions,
): Promise<QueueEntry> {
  const project = await projectOf(workspace, options);
  return options.dryRun ? awaitingApproval(project, id) : approve(project, id, tests, options.signal);
}

async function projectOf(workspace: Workspace, options: ReviewOptions): Promise<ReviewedProject> {
  const subject = await readSubject(workspace.root, options);
  const { root, listed, config, problem } = subject;
  const { dryRun = false } = options;
  const sources = defaultSources(listed, config);
  let content: Promise<string> | undefined;
  const contentNow = (): Promise<string> => (content ??= workspace.contentDigest());
  return {
    root,
    dryRun,
    config: problem ? { problem } : { policy: config.health?.policy ?? {} },
    sources: {
      types: typeErrorGauge(subject),
      checks: checksGauge(workspace.checks, subject, { content: contentNow, readOnly: dryRun }),
      doctor: setUpGauge(subject),
    },
    content: contentNow,
    sourceFiles: sources.length,
    hasOtherLanguages: otherLanguagesIn(listed).length > 0,
    gapReport: async () => readGapReport(root, workspace.store, await withRunner(subject, sources)),
    unusedCache: () => unusedCache(root, listed),
  };
}

/** No run can judge the files of a package that has no tests. */
async function withRunner({ root, config }: Subject, sources: string[]): Promise<string[]> {
  const assigned = await unlessRefused(assignRunners(root, sources, config.gaps));
  return assigned ? [...assigned.runners.values()].flat() : sources;
}
