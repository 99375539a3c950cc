import assert from 'node:assert/strict';
import type { Project } from './project';

/** Runs `gaps`, and checks the status of each mutant named as `label` or `symbol: label`. */
export async function expectVerdicts(project: Project, expected: Record<string, string>, ...args: string[]) {
  const before = project.git('status', '--porcelain');
  const run = await project.run('gaps', '--workers', '1', ...args);
  assert.equal(run.code, 0, run.stderr);
  const mutants = project.stored();
  const statusOf = (name: string) => {
    const matches = mutants.filter(({ symbol, description }) =>
      [description, `${symbol}: ${description}`].includes(name),
    );
    return [...new Set(matches.map(({ status }) => status))].join(' and ') || 'no such mutant';
  };
  const actual = Object.fromEntries(Object.keys(expected).map((name) => [name, statusOf(name)]));
  const listing = mutants.map(
    (mutant) => `${mutant.symbol}: ${mutant.description} ${mutant.status} ${mutant.statusReason ?? ''}`,
  );
  assert.deepEqual(actual, expected, [run.stderr, JSON.stringify(actual), ...listing].join('\n'));
  assert.equal(project.git('status', '--porcelain'), before, 'the project was changed');
  return { ...run, mutants };
}

/** For a run that must not have needed a new process for each mutant. */
export function assertNoFreshRuns({ stderr }: { stderr: string }) {
  assert.doesNotMatch(stderr, /fresh run|cannot run twice/);
}
