// The review counts what the checks count, or says that it did not look.
import assert from 'node:assert/strict';
import type { QueueEntry } from '../../../shared/health';
import { checkJson } from '../support/checks';
import { tsconfig } from '../support/compilers';
import { ReviewedProject, TYPE_ERROR } from '../support/health';

describe('the review and the checks', () => {
  it('count the same findings, also those that need types', async () => {
    const project = new ReviewedProject();
    project.write({
      'src/name.ts': "export const name: string = JSON.parse('{}').name;\nexport const n = 1 as any;\n",
    });
    const { findings } = await checkJson(project, 'check', '--types');
    assert.deepEqual(
      findings.map(({ rule }) => rule),
      ['unsafe/any-value', 'unsafe/any'],
    );
    assert.equal((await project.review()).gaps.find(({ id }) => id === 'introduced-findings')?.count, 2);
  });

  it('say that the rules which need types did not run without a compiler', async () => {
    const project = new ReviewedProject();
    project.delete('node_modules/typescript');
    project.write({ 'src/n.ts': 'export const n = 1 as any;\n' });
    const { signals } = await project.review();
    assert.match(signals.find(({ name }) => name === 'checks')!.text, /^1 finding .* need types did not run/);
  });

  it('name a package that is not installed, until it is', async () => {
    const project = new ReviewedProject({
      'bench/package.json': '{ "devDependencies": { "a-timer": "1", "typescript": "4" } }',
      'bench/tsconfig.json': tsconfig(),
      'bench/run.ts': `import { time } from 'a-timer';\n${TYPE_ERROR}time();`,
    });
    const { verdict, gaps, signals } = await project.review();
    assert.deepEqual([verdict, gaps.map(({ id }) => id)], ['attention', ['gaps-missing']]);
    assert.match(signals.find(({ name }) => name === 'types')!.text, /^0 errors .* Not looked at.*`bench`/);

    project.write({ 'bench/node_modules/a-timer/index.d.ts': 'export function time(): void;' });
    assert.ok((await project.gapIds()).includes('type-errors'));
  });
});

describe('rejecting an action again', () => {
  it('does nothing', async () => {
    const project = new ReviewedProject();
    const { id } = await project.entryFor('gaps-missing');
    const first = await project.health<QueueEntry>('reject', id);
    const queue = project.read('.ts-oracle/health/queue.jsonl');
    assert.deepEqual(await project.health('reject', id), first);
    assert.equal(project.read('.ts-oracle/health/queue.jsonl'), queue);
  });
});
