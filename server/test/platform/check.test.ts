import assert from 'node:assert/strict';
import path from 'node:path';
import { checkJson, listed } from '../support/checks';
import { tsconfig } from '../support/compilers';
import { describeWhereCaseIsIgnored, projectWith } from './systems';

describeWhereCaseIsIgnored('check, where paths ignore case', () => {
  it('names files as git does, however the command line spells them', async () => {
    const project = projectWith(
      ['typescript'],
      `
      --- tsconfig.json
      ${tsconfig()}
      --- src/Tax.ts
      export const rate = 1;
      --- src/cart.ts
      import { rate } from './Tax';
      export const total: number = rate;`,
    );
    project.commit();
    project.write({ 'src/Tax.ts': "import './cart';\r\nexport const rate = 'one';\r\n" });
    const found = async (...args: string[]) =>
      listed(await checkJson(project, 'check', ...args, '--root', project.root.toLowerCase()));

    assert.deepEqual(await found('--types'), ['graph/cycle src/Tax.ts:1', 'types/error src/cart.ts:2']);
    assert.deepEqual(await found(path.join('SRC', 'tax.ts')), ['graph/cycle src/Tax.ts:1']);
  });
});
