// What `close` does whichever runner a project uses. The project's own test script has the last word.
import assert from 'node:assert/strict';
import { closed, plainRun, type Closed } from '../support/closing';
import type { Project } from '../support/project';
import { alsoOnNode22, describeEach, projectFor, SETUPS, type Setup } from '../support/runners';

// Ava's tests look different, and have a suite of their own.
const { nodeTest, mocha, ava: _, ...others } = SETUPS;

describeEach(
  'close',
  [alsoOnNode22(nodeTest), alsoOnNode22(mocha), ...Object.values<Setup>(others)],
  (setup) => {
    let project: Project;
    let run: Closed;
    const [number, text] = setup.extension === 'ts' ? [': number', ': string'] : ['', ''];

    // Before Node 22.8 each of its runs is a new process, which on a busy machine uses up the usual budget.
    const budget = setup === SETUPS.tsxNodeTest ? ['--budget', '75'] : [];

    before(async () => {
      project = projectFor(
        setup,
        `
      --- src/a.x
      const CODE = /^[a-z]+$/;
      export const isCode = (code${text}) => CODE.test(code);
      export const fee = (total${number}) => (total > 100 ? 0 : 5);
      export async function share(total${number}, people${number}) {
        if (people === 0) throw new RangeError('Nobody pays.');
        return total / people;
      }
      export class Tally {
        #count = 0;
        add(amount${number}) { this.#count += amount; }
        total() { return this.#count; }
      }
      --- src/rate.x
      export const net = (gross${number}) => gross - 7;
      --- test/a.test.x
      describe('fee', () => {
        it('is waived for a large order', () => {
          assert.equal(a.fee(200), 0);
          assert.equal(a.fee(20), 5);
        });
      });
      describe('the rest', () => {
        let tally${setup.extension === 'ts' ? ': a.Tally' : ''};
        beforeEach(() => {
          tally = new a.Tally();
        });
        it('knows a code', () => {
          assert.equal(a.isCode('abc'), true);
          assert.equal(a.isCode('123'), false);
        });
        it('shares', async () => {
          assert.equal(await a.share(12, 3), 4);
        });
        it('counts', () => {
          tally.add(3);
          assert.notEqual(tally.total(), 0);
        });
      });`,
      );
      // The fixture has no typings of its runner.
      if (setup === SETUPS.tsJest)
        project.write({
          'jest.config.js':
            "module.exports = { transform: { '.ts$': ['ts-jest', { diagnostics: false }] } };",
        });
      project.commit();
      run = await closed(project, ...budget);
    });

    it('changes no file unless it is asked to', () => {
      assert.equal(project.git('status', '--porcelain'), '');
    });

    it('finds a boundary, an error of async code, the state of an object, and a mutant that runs at import', () => {
      assert.deepEqual(run.testFor('fee: > → >=').body, ['assert.equal(a.fee(100), 5);']);
      assert.match(
        run.testFor('share: people === 0 → false').body.join(),
        /^await assert\.rejects\(a\.share\(12, 0\), /,
      );
      assert.deepEqual(run.testFor('Tally.add: += → -=').body, [
        'tally.add(3);',
        'assert.equal(tally.total(), 3);',
      ]);
      assert.match(
        run.testFor(': regex without ^').body.join(),
        /^assert\.equal\(a\.isCode\('.+[a-z]'\), false\);$/,
      );
      assert.deepEqual(run.open, []);
    });

    it('makes a test file for code that has none', () => {
      assert.equal(run.testFor('net: - → +').file, `test/rate.test.${setup.extension}`);
    });

    it('writes the same tests again, and the test script passes with them and fails on their mutants', async () => {
      const again = await closed(project, '--write', ...budget);
      assert.equal(again.diff, run.diff);
      assert.deepEqual(
        project.git('status', '--porcelain').match(/\S+$/gm),
        ['a', 'rate'].map((name) => `test/${name}.test.${setup.extension}`),
      );
      const plain = plainRun(project);
      assert.ok(plain.passes, plain.output);
      for (const name of ['fee: > → >=', ': regex without ^', 'net: - → +'])
        assert.ok(!plainRun(project, run.named(name)).passes, name);
      const { gaps } = JSON.parse((await project.run('gaps', 'src', '--json')).stdout);
      assert.equal(gaps.open, 0);
    });
  },
);
