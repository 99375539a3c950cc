import assert from 'node:assert/strict';
import type { Project } from './project';

/** Runs `gaps` once, for a suite to ask about each mutant by `symbol: label`. */
export async function judged(project: Project, ...args: string[]) {
  const run = await project.run('gaps', '--workers', '1', ...args);
  assert.equal(run.code, 0, run.stderr);
  const mutants = project.stored();
  const named = (name: string) => {
    const mutant = mutants.find(({ symbol, description }) => `${symbol}: ${description}` === name);
    assert.ok(
      mutant,
      `no "${name}" among\n${mutants.map((other) => `${other.symbol}: ${other.description}`).join('\n')}`,
    );
    return mutant;
  };
  /** Checks a mutant's class, and that its directive holds each of `words`. */
  const expectGap = (name: string, gapClass: string, ...words: string[]) => {
    const { gap, status } = named(name);
    assert.equal(gap?.class, gapClass, `${name} is ${status}: ${gap?.directive}`);
    for (const word of words)
      assert.ok(gap.directive.includes(word), `"${word}" is not in: ${gap.directive}`);
    return gap;
  };
  return { ...run, mutants, named, expectGap };
}

export type Judged = Awaited<ReturnType<typeof judged>>;
