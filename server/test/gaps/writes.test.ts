import assert from 'node:assert/strict';
import { Project } from '../support/project';
import { assertNoFreshRuns, expectVerdicts } from '../support/verdicts';

describe('a mutant that writes', () => {
  it('is kept from the files of the project, and what it leaves is removed', async () => {
    const project = new Project(`
      --- precious.txt
      keep
      --- out/.keep
      --- src/a.ts
      import fs from 'node:fs';
      export function save(real) {
        const file = real ? 'precious.txt' : 'out/draft.txt';
        fs.writeFileSync(file, 'x', { flag: 'w' });
        fs.rmSync(file);
      }
      --- a.test.ts
      import { it } from 'vitest';
      import { save } from './src/a';
      it('saves', () => save(false));`);
    const expected = {
      'real → true': 'Pending',
      'skip fs.rmSync(file)': 'Survived',
      "'x' → ''": 'Survived',
      'drop field flag': 'Survived',
    };
    const { mutants } = await expectVerdicts(project.withoutSandbox(), expected);
    assert.match(
      mutants.find(({ status }) => status === 'Pending')!.statusReason!,
      /stopped from changing `precious\.txt`/,
    );
    assert.equal(project.read('precious.txt'), 'keep\n');
    assert.ok(!project.has('out/draft.txt'));
  });

  it('loses no file that a test hides, or moves aside', async () => {
    const project = new Project(`
      --- data/precious.txt
      keep
      --- local.conf
      keep
      --- src/a.ts
      export const big = (n) => n > 100;
      --- hides.test.ts
      import fs from 'node:fs';
      import { expect, it, vi } from 'vitest';
      import { big } from './src/a';
      it('hides', () => {
        const real = fs.existsSync;
        const spy = vi.spyOn(fs, 'existsSync').mockImplementation((file) => !String(file).includes('/project/data') && real(file));
        fs.writeFileSync('data/out.txt', String(big(1)));
        fs.unlinkSync('data/out.txt');
        expect(spy).not.toHaveBeenCalled();
      });
      --- moves.test.ts
      import fs from 'node:fs';
      import { it } from 'vitest';
      import { big } from './src/a';
      it('moves', () => { fs.renameSync('local.conf', 'local.bak'); big(1); fs.renameSync('local.bak', 'local.conf'); });`);
    assertNoFreshRuns(
      await expectVerdicts(project, { '> → >=': 'Survived', '> → <=': 'Survived' }, '--workers', '2'),
    );
    assert.deepEqual([project.read('data/precious.txt'), project.read('local.conf')], ['keep\n', 'keep\n']);
  });
});
