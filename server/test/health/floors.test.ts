import assert from 'node:assert/strict';
import { advanceFloors, NO_FLOORS } from '../../src/health/signals/floors';
import { listOf, type GapReport, type JudgedFunction } from '../../src/health/signals/model';

type Seen = Partial<JudgedFunction> & { day?: number; isLeftOut?: boolean };

/** Whether one function counts as regressed at the last of these reviews. */
function hasRegressed(...reviews: Seen[]) {
  let floors = NO_FLOORS;
  for (const { day = 1, isLeftOut, ...counts } of reviews) {
    const judged = { name: 'total', line: 1, unjudged: 0, undetected: 0, rejected: 0, pending: 0, ...counts };
    const file = { path: 'a.ts', source: '', worth: 0, places: [], functions: [judged] };
    const none = listOf([], []);
    const report: GapReport = {
      files: isLeftOut ? [] : [file],
      unjudged: isLeftOut ? ['a.ts'] : [],
      added: [],
      gaps: none,
      unowned: none,
      digest: '',
    };
    floors = advanceFloors(floors, { report, time: new Date(Date.UTC(2030, 0, day)).toISOString() });
  }
  return Object.values(floors.functions).some(({ exceededAt }) => exceededAt !== undefined);
}

describe('a regression of gaps', () => {
  const cases: [string, boolean, ...Seen[]][] = [
    ['a first run', false, { undetected: 3 }],
    ['a lost test', true, { undetected: 1 }, { undetected: 2 }],
    ['a rise from none', true, {}, { undetected: 2 }],
    ['a rise that was there at the last review too', true, {}, { undetected: 2 }, { undetected: 2, day: 7 }],
    ['a rise that has stood for a week', false, {}, { undetected: 2 }, { undetected: 2, day: 8 }],
    ['a rise after a month with no review', true, {}, { undetected: 2, day: 30 }],
    ['a rise from a new low', true, { undetected: 5 }, { undetected: 1 }, { undetected: 3 }],
    ['a rise after a run that left the file out', true, {}, { isLeftOut: true }, { undetected: 1 }],
    ['a whole run after one on some lines', false, { unjudged: 8 }, { undetected: 3 }],
    [
      'a whole run, one on some lines, and a whole one',
      false,
      { undetected: 3 },
      { unjudged: 8 },
      { undetected: 3 },
    ],
    ['a whole run after a stopped one', false, { undetected: 3 }, { pending: 6 }, { undetected: 3 }],
    [
      'a run without the compiler after one with it',
      false,
      { undetected: 1, rejected: 2 },
      { undetected: 3 },
    ],
  ];
  for (const [name, expected, ...reviews] of cases)
    it(`${expected ? 'is' : 'is not'} ${name}`, () => assert.equal(hasRegressed(...reviews), expected));
});
