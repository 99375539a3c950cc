import assert from 'node:assert/strict';
import { flags } from '../support/fresh';
import { Project } from '../support/project';
import { describeEach, EVERY_RUNNER_AND_NODE, projectFor, SETUPS } from '../support/runners';
import { expectVerdicts } from '../support/verdicts';

const statuses = (expected: Record<string, string>) =>
  Object.fromEntries(Object.entries(expected).map(([name, status]) => [`${name}: true → false`, status]));

describeEach('a failing test is set aside', EVERY_RUNNER_AND_NODE, (setup) => {
  it('and the other tests of its file give the verdicts, also in fresh runs', async () => {
    const project = projectFor(
      setup,
      `
      --- src/a.x
      ${flags(['later', 'loose', 'red', 'none']).replaceAll('\n', '\n      ')}
      --- test/a.test.x
      describe('all', () => {
        it('is red', () => { a.loose(); assert.equal(a.red(), 1); });
        it('is loose', () => { a.loose(); });
        it('is strict', () => assert.ok(a.later()));
      });`,
    );
    const expected = statuses({ later: 'Killed', loose: 'Survived', red: 'Pending', none: 'NoCoverage' });
    const { stdout, stderr, mutants } = await expectVerdicts(project, expected, '--verify');
    assert.match(stderr, /^FAIL test\/a\.test\.\w+ > all > is red: .*\n {2}Replay: /m);
    assert.match(stdout, /1 mutant pending and 1 failing test set aside\.[^]*3 verdicts .* 0 disagreements/);
    assert.match(
      mutants.find(({ status }) => status === 'Pending')!.statusReason!,
      /all > is red fails with no mutant/,
    );
  });
});

describe('a failing test whose name a mutant changes', () => {
  it('is no kill in a fresh run', async () => {
    const project = projectFor(
      { ...SETUPS.mocha, script: `${SETUPS.mocha.script} --parallel` },
      `
      --- src/a.x
      ${flags(['named', 'checked']).replaceAll('\n', '\n      ')}
      --- test/a.test.x
      it('is red, ' + a.named(), () => assert.fail('red'));
      it('is strict', () => assert.ok(a.checked()));`,
    );
    const { stderr, mutants } = await expectVerdicts(
      project,
      statuses({ named: 'Pending', checked: 'Killed' }),
    );
    assert.match(stderr, /A fresh run of the tests is needed/);
    assert.match(mutants.find(({ status }) => status === 'Pending')!.statusReason!, /whose name the mutant/);
  });
});

describe('failing tests beside passing ones', () => {
  const GREEN = {
    'src/a.ts': flags(['checked']),
    'src/b.ts': flags(['other']),
    'a.test.ts':
      "import { expect, it } from 'vitest'; import { checked } from './src/a'; it('a', () => expect(checked()).toBe(true));",
  };
  const testOfB = (body: string) =>
    `import fs from 'node:fs'; import { expect, it } from 'vitest'; import { other } from './src/b'; ${body}`;

  it('leave pending what a file that does not load may reach, fail a gate, and are not cached', async () => {
    const project = new Project({
      ...GREEN,
      'src/c.ts': flags(['none']),
      'b.test.ts': "import './src/b'; it('a', () => {",
    });
    await expectVerdicts(project, statuses({ checked: 'Killed', other: 'Pending', none: 'NoCoverage' }));
    const gate = await project.run('gaps', 'src/a.ts', '--fail-on-gaps', '--json');
    const { complete, setAside } = JSON.parse(gate.stdout);
    assert.deepEqual([gate.code, complete, setAside[0].file], [2, false, 'b.test.ts']);
    project.write({ 'b.test.ts': testOfB("it('a', () => expect(other()).toBe(true));") });
    assert.equal((await project.run('gaps', 'src/a.ts', 'src/b.ts', '--fail-on-gaps')).code, 0);
  });

  it('kill nothing if they are flaky', async () => {
    const flaky = `it('flips', () => {
      fs.appendFileSync('../runs', 'x');
      other();
      expect(fs.statSync('../runs').size % 2).toBe(0);
    });`;
    const project = new Project({ ...GREEN, 'b.test.ts': testOfB(flaky) });
    project.write({ '../runs': '' });
    const { stdout } = await expectVerdicts(project, statuses({ checked: 'Killed', other: 'Pending' }));
    assert.match(stdout, /, and set aside: b\.test\.ts > flips/);
  });

  it('kill nothing where only fresh runs can judge, which leave a survivor pending', async () => {
    const project = new Project({
      ...GREEN,
      'vitest.config.js': "export default { test: { pool: 'vmThreads' } };",
      'b.test.ts': testOfB("it('is red', () => expect(other()).toBe(1));"),
    });
    const { stdout } = await expectVerdicts(project, statuses({ checked: 'Killed', other: 'Pending' }));
    assert.match(stdout, /Failing, and set aside: b\.test\.ts > is red/);
  });
});
