// A trial inherits what earlier ones have left in modules and mocks, so a finding counts only once it holds without them.
import { sharedOutcome } from '../probe/core/search/differences';
import type { Finding, Outcome, TaskResult } from '../probe/core/search/protocol';
import { isSame } from '../probe/core/search/values';
import type { FileJob } from '../scheduling/worker-slot';
import type { Job, TaskRuns } from './task-runs';

/** With other variables, a set-up might change the wrong thing, so this run may do nothing outside its process. */
const ELSEWHERE: Partial<FileJob> = { isElsewhere: true, footprint: { files: {}, createsIn: [], calls: [] } };

/**
 * The results, with only the checks that hold in two runs with newly loaded modules. The second takes the findings in
 * reverse, so that none relies on another, and shows what the modules read of the date and the environment as they load.
 */
export async function confirmed(runs: TaskRuns, jobs: Job[], results: TaskResult[]): Promise<TaskResult[]> {
  const withFindings = jobs.flatMap((job, at) => {
    const { findings = [] } = results[at] ?? {};
    return findings.length > 0 ? { ...job, findings } : [];
  });
  const runAll = async (
    order: (findings: Finding[]) => Finding[],
    options?: Partial<FileJob>,
  ): Promise<Map<Finding, Outcome>> => {
    const confirming = withFindings.map(
      ({ target, task: { template, limitMs, visibility }, findings }): Job => {
        const candidates = order(findings).map(({ candidate }) => candidate);
        return { target, task: { kind: 'confirm', template, limitMs, visibility, candidates } };
      },
    );
    const done = await runs.run(confirming, Infinity, options);
    return new Map(
      withFindings.flatMap(({ findings }, at) => {
        const { outcomes, stoppedBy } = done[at] ?? {};
        return outcomes && !stoppedBy
          ? order(findings).map((own, index) => [own, outcomes[index] ?? {}] as const)
          : [];
      }),
    );
  };
  const [here, elsewhere] = [await runAll((all) => all), await runAll((all) => all.toReversed(), ELSEWHERE)];
  const holding = (finding: Finding): Finding | [] => {
    // A file that needs its servers or its variables does not run elsewhere.
    const outcomes = [here.get(finding) ?? {}, elsewhere.get(finding) ?? finding.outcome];
    const shared = outcomes.reduce((own, other) => sharedOutcome(own, other), finding.outcome);
    const checks = finding.checks.filter(({ check: { subject } }) =>
      isSame(shared[subject], finding.outcome[subject]),
    );
    return checks.length > 0 ? { ...finding, checks } : [];
  };
  return results.map((result) => ({ ...result, findings: result.findings?.flatMap(holding) }));
}
