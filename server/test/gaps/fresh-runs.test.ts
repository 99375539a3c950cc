import assert from 'node:assert/strict';
import { judged } from '../support/gaps';
import { Project } from '../support/project';
import { expectVerdicts } from '../support/verdicts';

describe('where instrumented code cannot be used', () => {
  const SOURCE = `
      --- src/a.js
      export const same = (a, b) => a === b;`;

  it('a function passed as text is judged by fresh runs', async () => {
    const project = new Project(`${SOURCE}
      --- a.test.js
      import vm from 'node:vm';
      import { expect, it } from 'vitest';
      import { same } from './src/a';
      it('runs elsewhere', () => expect(vm.runInNewContext('(' + same + ')(1, 2)')).toBeFalsy());`);
    const { stderr } = await expectVerdicts(project, {
      '=== → !==': 'Killed',
      'a === b → undefined': 'Survived',
    });
    assert.match(
      stderr,
      /each of 2 mutants, which is slow: .*but not by itself, which is a fault of TS Oracle/,
    );
  });

  it('so is code that a test runs in another process', async () => {
    const project = new Project(`${SOURCE}
      --- src/main.js
      import { same } from './a.js';
      process.exitCode = Number(same(1, 2) || 0);
      --- a.test.js
      import { execFileSync } from 'node:child_process';
      import { it } from 'vitest';
      it('runs', () => { execFileSync(process.execPath, ['src/main.js'], { env: {} }); });`);
    await expectVerdicts(project, { '=== → !==': 'Killed', 'a === b → undefined': 'Survived' }, 'src/a.js');
  });

  it('and code that the global setup runs, whose teardown still happens', async () => {
    const project = new Project(`${SOURCE}
      --- vitest.config.js
      export default { test: { globalSetup: './start.js' } };
      --- start.js
      import fs from 'node:fs';
      import { same } from './src/a';
      export default ({ provide }) => { provide('same', !!same(1, 2)); fs.mkdirSync('held'); return () => fs.rmdirSync('held'); };
      --- a.test.js
      import { expect, inject, it } from 'vitest';
      it('is given', () => expect(inject('same')).toBe(false));`);
    await expectVerdicts(project, { '=== → !==': 'Killed', 'a === b → undefined': 'Survived' });
    assert.ok(!project.has('held'));
  });

  it('or that it runs in another process', async () => {
    const project = new Project(`${SOURCE}
      --- package.json
      { "type": "module", "scripts": { "test": "vitest run --silent" } }
      --- src/main.js
      import { same } from './a.js';
      console.log(same(1, 2) ? 'same' : 'other');
      --- vitest.config.js
      export default { test: { globalSetup: './start.js' } };
      --- start.js
      import { execFileSync } from 'node:child_process';
      export default ({ provide }) => provide('said', String(execFileSync(process.execPath, ['src/main.js'])));
      --- a.test.js
      import { expect, inject, it } from 'vitest';
      it('is given', () => expect(inject('said')).toContain('other'));`);
    await expectVerdicts(project, { '=== → !==': 'Killed', 'a === b → undefined': 'Survived' }, 'src/a.js');
  });

  it('and all code under a pool that test workers do not support', async () => {
    const project = new Project(`${SOURCE}
      --- src/unused.js
      export const unused = true;
      --- vitest.config.js
      export default { test: { pool: 'vmThreads' } };
      --- a.test.js
      import { expect, it } from 'vitest';
      import { same } from './src/a';
      it('differs', () => expect(same(1, 2)).toBeFalsy());`);
    await expectVerdicts(project, {
      '=== → !==': 'Killed',
      'a === b → undefined': 'Survived',
      'true → false': 'NoCoverage',
    });
  });

  it('and what is left when a mutant in a thread takes the runner down', async () => {
    const project = new Project(`${SOURCE}
      --- vitest.config.js
      export default { test: { pool: 'threads' } };
      --- a.test.js
      import { it } from 'vitest';
      import { same } from './src/a';
      it('ends the process', () => { if (same(1, 2)) process.kill(process.pid, 'SIGKILL'); });`);
    await expectVerdicts(project, { '=== → !==': 'Killed', 'a === b → undefined': 'Survived' });
  });

  it('tests of built output are named, and no test is asked for', async () => {
    const project = new Project(`${SOURCE}
      --- dist/index.js
      export const same = (a, b) => a === b;
      --- a.test.js
      import { expect, it } from 'vitest';
      import { same } from './dist/index.js';
      it('differs', () => expect(same(1, 2)).toBe(false));`);
    const { stdout, stderr, mutants } = await expectVerdicts(project, { '=== → !==': 'Pending' });
    assert.match(stderr, /load the built dist\/index\.js.*import the source/);
    assert.ok(mutants.every(({ gap }) => !gap));
    assert.doesNotMatch(stdout, /no test runs/);
  });
});

describe('--verify', () => {
  it('lists a verdict that a fresh run contradicts, and stores that of the fresh run', async () => {
    const project = new Project(`
      --- src/a.ts
      export const big = (n) => n > 100;
      --- a.test.ts
      import { expect, it } from 'vitest';
      import { big } from './src/a';
      it('tells a test worker from a fresh run', () => expect(big('__tsOracle' in globalThis ? 1 : 100)).toBe(false));`);
    const { stdout } = await expectVerdicts(project, { '> → >=': 'Killed' }, '--verify');
    assert.match(
      stdout,
      /Verified 3 verdicts in a fresh run: 1 disagreement\.\n.*> → >=.*reported Survived, but the fresh run says Killed/,
    );
  });
});

describe('judging by fresh runs', () => {
  it('tries the last killer alone, but runs all before it calls a mutant a survivor', async () => {
    const test = (name: string, values: string) => `
      --- ${name}.test.js
      import fs from 'node:fs';
      import { expect, it } from 'vitest';
      import { a, b, c, d } from './src/a';
      fs.appendFileSync('runs.log', '${name} ' + [a, b, c, d] + '\\n');
      it('holds', () => expect([${values}]).not.toContain(-1));`;
    const project = new Project(`
      --- vitest.config.js
      export default { test: { pool: 'vmForks' } };
      --- src/a.js
      export const a = 1 + 2;
      export const b = 1 + 2;
      export const c = 1 + 2;
      export const d = 1 + 2;${test('x', 'a, b')}${test('y', 'c')}`);
    const { mutants } = await judged(project);
    assert.deepEqual(
      mutants.map(({ status }) => status),
      ['Killed', 'Killed', 'Killed', 'Survived'],
    );
    const runsWith = (values: string) => project.read('runs.log').match(new RegExp(`.(?= ${values})`, 'g'));
    assert.deepEqual(runsWith('3,-1,3,3'), ['x']);
    assert.deepEqual(runsWith('3,3,3,-1')?.toSorted(), ['x', 'y', 'y']);
  });
});
