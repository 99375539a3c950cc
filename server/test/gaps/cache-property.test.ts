import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { Project } from '../support/project';
import { watching } from '../support/watch';
import { describeStress } from '../support/versions';

const SEED = Number(process.env.SEED ?? 5);
const STEPS = Number(process.env.STEPS ?? 6);

// Each file has a few texts, or is absent. The tests pass with any choice, and kill other mutants with each.
const IMPORTS = `import fs from 'node:fs';
  import { expect, it } from 'vitest';
  import { fee, isAdult } from '../src/rules';
  import { total } from '../src/total';
  import { AGE } from './helper';`;
const test = (...lines: string[]) =>
  [IMPORTS, ...lines.map((line, index) => `it('${index}', () => { ${line}; });`)].join('\n');
const config = (options: object) => `export default { test: ${JSON.stringify(options)} };`;

const TEXTS: Record<string, (string | undefined)[]> = {
  'src/rules.ts': ['age >= 18', 'age > 17', '!(age < 18)'].map(
    (check) => `export const isAdult = (age: number) => ${check};
      export const fee = (age: number) => (isAdult(age) ? 10 : 0);`,
  ),
  'src/total.ts': ['fee(a) + fee(b)', '[a, b].map(fee).reduce((x, y) => x + y)'].map(
    (sum) => `import { fee } from './rules';\nexport const total = (a: number, b: number) => ${sum};`,
  ),
  'test/helper.ts': ['export const AGE = 40;', 'export const AGE = 18;'],
  'test/age.json': ['5', '17'],
  'test/a.test.ts': [
    test('expect(isAdult(AGE)).toBe(true)'),
    test('isAdult(1)'),
    test('expect(isAdult(AGE)).toBe(true)', 'expect(fee(3)).toBe(0)'),
  ],
  'test/b.test.ts': [
    test(`expect(isAdult(+fs.readFileSync('test/age.json'))).toBe(false)`),
    test('expect(total(20, 30)).toBe(20)'),
    test('expect(total(20, 3)).toBe(10)'),
    undefined,
  ],
  'test/c.test.ts': [undefined, test('expect(fee(18)).toBe(10)'), test('total(1, 2)')],
  'vitest.config.js': [config({}), config({ exclude: ['**/node_modules/**', '**/b.test.ts'] })],
};

describeStress('the cache of verdicts, over random edits', () => {
  it('gives what a cold run gives, in a new process and in a warm one', async function () {
    this.timeout(STEPS * 90_000);
    const chosen = Object.fromEntries(Object.keys(TEXTS).map((file) => [file, 0]));
    const start = Object.fromEntries(
      Object.entries(TEXTS).flatMap(([file, [text]]) => (text ? [[file, text]] : [])),
    );
    const [cold, cached, warm] = [new Project(start), new Project(start), new Project(start)];
    const verdicts = (project: Project) =>
      project.stored().map(({ id, description, status, coveredBy, gap }) => ({
        mutant: `${id} ${description}`,
        status,
        coveredBy: coveredBy.length,
        directive: gap?.directive,
      }));
    const judge = async (project: Project, ...args: string[]) => {
      const { code, stdout, stderr } = await project.run('gaps', '--json', '--workers', '1', ...args);
      assert.equal(code, 0, stderr);
      return JSON.parse(stdout).cached as number;
    };

    const [watch] = await Promise.all([watching(warm), judge(cached)]);
    const edit = fc.record({ file: fc.constantFrom(...Object.keys(TEXTS)), skip: fc.nat(9) });
    const history: string[] = [];
    let hits = 0;
    try {
      for (const { file, skip } of fc.sample(edit, { seed: SEED, numRuns: STEPS, unbiased: true })) {
        const texts = TEXTS[file]!;
        chosen[file] = (chosen[file]! + 1 + (skip % (texts.length - 1))) % texts.length;
        const text = texts[chosen[file]];
        const apply = (project: Project) => (text ? project.write({ [file]: text }) : project.delete(file));
        history.push(`${file} ${chosen[file]}`);
        [cold, cached].forEach(apply);
        const [count] = await Promise.all([
          judge(cached),
          judge(cold, '--no-cache'),
          watch.after(() => apply(warm)),
        ]);
        hits += count;
        assert.deepEqual(verdicts(cached), verdicts(cold), `Cached, after ${history.join(', ')}`);
        assert.deepEqual(verdicts(warm), verdicts(cold), `Warm, after ${history.join(', ')}`);
      }
    } finally {
      await watch.stop();
    }
    assert.ok(hits > 0, 'The cache was never used.');
  });
});
