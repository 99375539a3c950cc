import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { PackagePool } from '../../src/gaps';
import { seeded } from '../support/fuzz';
import { mutantsOf, Scene } from './scene';

const SIZE = 4;
const number = fc.nat(SIZE - 1);

/** A module calls only those after it. A test is loose, exact or failing. */
const edit = fc.oneof(
  fc.tuple(number, fc.nat(SIZE), fc.nat(3)).map(([at, next, limit]) => {
    const rest = next > at && next < SIZE ? `require('./m${next}.js').f(n)` : 'n';
    return { [`src/m${at}.js`]: `exports.f = (n) => (n > ${limit} ? ${rest} : n + 0);` };
  }),
  fc
    .tuple(number, number, fc.nat(4), fc.constantFrom('loose', 'exact', 'exact', 'failing'))
    .map(([at, of, n, kind]) => {
      const call = `require('../src/m${of}.js').f(${n})`;
      const body = { loose: call, exact: `equal(${call}, ${n})`, failing: `equal(${call}, -1)` }[kind];
      return { [`test/m${at}.js`]: `test('a', () => ${body}); test('b', () => {});` };
    }),
  fc.constant({}),
);

const START = Array.from(
  { length: SIZE },
  (_, at) => `--- src/m${at}.js\nexports.f = (n) => n;\n--- test/m${at}.js\ntest('a', () => {});\n`,
).join('');

it('a run on some files, after any edits and runs, gives the verdicts of a cold run of all tests', () =>
  fc.assert(
    fc.asyncProperty(
      fc.boolean(),
      fc.array(fc.tuple(fc.array(edit, { maxLength: 4 }), fc.option(number)), { minLength: 5, maxLength: 8 }),
      async (isWarm, steps) => {
        const [scene, cold] = [new Scene(START, { resolvesImports: true }), new Scene(START)];
        const pool = new PackagePool(Number(isWarm));
        try {
          for (const [edits, target] of steps) {
            for (const files of edits) for (const { project } of [scene, cold]) project.write(files);
            const targets = target === null ? [] : [{ path: `src/m${target}.js` }];
            const runs = [await scene.run({ targets }, { pool }), await cold.run({ targets, fresh: true })];
            const [actual, expected] = runs.map((run) =>
              mutantsOf(run).map(({ id, status, coveredBy, gap }) => [id, status, coveredBy, gap?.class]),
            );
            assert.deepEqual(actual, expected);
          }
        } finally {
          await pool.close();
        }
      },
    ),
    seeded(12),
  ));
