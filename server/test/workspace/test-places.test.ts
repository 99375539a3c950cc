import assert from 'node:assert/strict';
import { placeTests } from '../../src/workspace/results/test-places';

const TEXT = `describe('add', () => {
  it('works', () => {});
});
describe.concurrent('remove', () => {
  it('works', () => {});
  it.each([1])('takes %i', () => {});
  it('remove', () => {});
});
`;

describe('placing tests', () => {
  const cases: [what: string, titles: string[], line: number | undefined][] = [
    ['tells equal titles apart by their suites', ['remove', 'works'], 5],
    ['tells a test from a suite of its name', ['remove', 'remove'], 7],
    ['gives the suite of a computed title', ['remove', 'takes 1'], 4],
    ['gives nothing for a test that is gone', ['clear'], undefined],
  ];
  for (const [what, titles, line] of cases) {
    it(what, () => {
      assert.equal(placeTests({ file: 'a.test.ts', text: TEXT, titles: [titles] })[0]?.start.line, line);
    });
  }

  it('gives nothing in a file that does not parse', () => {
    assert.deepEqual(placeTests({ file: 'a.test.ts', text: `${TEXT}(`, titles: [['add']] }), [undefined]);
  });
});
