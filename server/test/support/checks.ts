import assert from 'node:assert/strict';
import path from 'node:path';
import { Checker, type CheckRequest, type CheckResult } from '../../src/checks';
import { EMPTY_SNAPSHOT, withEdits } from '../../src/git';
import { CACHE } from './on-demand';
import { filesIn, type Project } from './project';

export type Files = string | Record<string, string>;

const NOWHERE = path.resolve('/nowhere');

function snapshotOf(files: Files) {
  return withEdits(
    EMPTY_SNAPSHOT,
    new Map(Object.entries(typeof files === 'string' ? filesIn(files) : files)),
  );
}

export async function runCheck(checker: Checker, request: CheckRequest) {
  const step = await checker.check({ ...request, types: false }).next();
  assert.ok(step.done, 'It asks no compiler.');
  return step.value;
}

/** In this process, and with no disk. */
export async function checkTexts(before: Files, after: Files, request: Partial<CheckRequest> = {}) {
  const view = { kind: 'given', before: snapshotOf(before), after: snapshotOf(after) } as const;
  return runCheck(new Checker(NOWHERE, 'test'), { view, ...request });
}

/** In this process, as a new one would: it knows only what is in the project's cache. */
export function checkProject(
  project: Project,
  view: CheckRequest['view'] = { kind: 'worktree' },
  folder = '',
) {
  return runCheck(new Checker(project.path(folder), 'test'), { view });
}

/** Through the built command. */
export async function checkJson(
  project: Project,
  ...args: string[]
): Promise<CheckResult & { code: number }> {
  const { code, stdout, stderr } = await project.run(...args, '--json');
  assert.equal(stderr, '');
  return { ...JSON.parse(stdout), code };
}

/** Each finding as `rule path:line`. */
export function listed({ findings }: CheckResult) {
  return findings.map(
    ({ rule, path: file, range, introduced }) =>
      `${introduced ? '' : 'old '}${rule} ${file}:${range.start.line}`,
  );
}

/** `.ci/run` installs go and mypy there. */
export function withCheckers(project: Project) {
  return project.withVariables({
    PATH: `${process.env.PATH}${path.delimiter}${path.join(CACHE, 'checkers', 'bin')}`,
  });
}
