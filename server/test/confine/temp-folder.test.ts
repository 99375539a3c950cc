import assert from 'node:assert/strict';
import { mkdtempSync, realpathSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { GuardedRun } from '../../src/gaps/probe/node/guard/guarded-run';

describe('a folder in the temp folder, after a mutant has started a program', () => {
  let scratch: string;
  let folder: string;

  beforeEach(() => {
    [scratch, folder] = [1, 2].map(() => realpathSync(mkdtempSync(path.join(tmpdir(), 'ts-oracle-test-'))));
  });
  afterEach(() => [scratch, folder].forEach((one) => rmSync(one, { recursive: true })));

  function runThatStarts(laterMs: number) {
    const settings = {
      root: scratch,
      scratch,
      journal: path.join(scratch, 'journal'),
      footprint: { files: {}, createsIn: [], calls: [] },
      inherited: {},
      startedAt: statSync(folder).birthtimeMs + laterMs,
    };
    const run = new GuardedRun(settings, new GuardedRun(settings));
    run.journal.note({ event: 'started', isUnguarded: true });
    return run;
  }

  it("may be removed if its date is only a tick of the clock before the run's start", () => {
    assert.doesNotThrow(() => runThatStarts(10).write(folder, 'tree'));
  });

  it('may not be removed if it is older', () => {
    assert.throws(() => runThatStarts(100).write(folder, 'tree'), /TS Oracle blocked this/);
  });
});
