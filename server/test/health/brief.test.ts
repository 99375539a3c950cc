import assert from 'node:assert/strict';
import type { QueueEntry } from '../../../shared/health';
import { parseCodeOwners } from '../../src/health/queue/file-owners';
import { ReviewedProject } from '../support/health';

describe('a brief', () => {
  it('routes each directive by CODEOWNERS, or else by who committed most, and keeps odd names as text', async () => {
    const project = new ReviewedProject({
      '.github/CODEOWNERS': '\uFEFF# Teams\r\n/src/age.ts @example/people\r\n',
      'src/[id] (new)*.ts': "export const tag = () => '<b>';\n",
    });
    await project.run('gaps');
    const { file } = await project.health<QueueEntry>(
      'approve',
      (await project.entryFor('surviving-mutants')).id,
    );
    const brief = project.read(file!);
    assert.match(
      brief,
      /## For `@example\/people`, by CODEOWNERS\n\n- \[ \] \[`src\/age\.ts:1`\].*Add a test where `age` equals `18`.* Replay: `ts-oracle gaps --mutant \w+`/,
    );
    assert.ok(
      brief.includes(
        '## For `test`, by git history\n\n- [ ] [`src/[id] (new)*.ts:1`](../../../src/%5Bid%5D%20%28new%29*.ts#L1)',
      ),
      brief,
    );
    assert.deepEqual([(await project.review()).pending, project.git('status', '--porcelain')], [[], '']);
  });

  const ownersOf = parseCodeOwners(
    [
      '* @all',
      '*.js @js # a comment',
      '/build/logs/ @logs',
      'docs/* @docs',
      'apps/ @apps',
      '/apps/free',
      '**/tmp @tmp',
      'my\\ dir/ @a @b',
      '/pages/[id].ts @page',
    ].join('\n'),
  );
  const cases = {
    'a.ts': '@all',
    'deep/in/.a.js': '@js',
    'build/logs/x/a.ts': '@logs',
    'x/build/logs/a.ts': '@all',
    'docs/a.ts': '@docs',
    'docs/x/a.ts': '@all',
    'x/apps/y/a.ts': '@apps',
    'apps/free/a.ts': '',
    'x/tmp/a.ts': '@tmp',
    'my dir/a.ts': '@a,@b',
    'pages/[id].ts': '@page',
    'pages/i.ts': '@all',
  };
  it('reads CODEOWNERS as GitHub does', () =>
    assert.deepEqual(
      Object.fromEntries(Object.keys(cases).map((file) => [file, ownersOf(file).join()])),
      cases,
    ));
});
