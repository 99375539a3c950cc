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

  it('reads each other language', async () => {
    const project = projectWith(
      [],
      `
      --- shop/cart.py
      from . import tax
      --- shop/tax.py
      rate = 1`,
    );
    project.commit();
    project.write({
      'shop/tax.py': 'from . import cart\r\n',
      'api/cart.proto': 'message Cart {\r\n',
      'go/cart.go': 'package cart\r\nfunc {\r\n',
      'src/lib.rs': 'fn total( {\r\n',
    });
    assert.deepEqual(listed(await checkJson(project, 'check', '--root', project.root.toLowerCase())), [
      'syntax/error api/cart.proto:1',
      'syntax/error go/cart.go:2',
      'graph/cycle shop/tax.py:1',
      'syntax/error src/lib.rs:1',
    ]);
  });
});
