import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { GUARD_VARIABLE } from '../../src/gaps/probe/core/effects';
import { belongsToRun } from '../../src/gaps/probe/node/guard/run-processes';

(process.platform === 'linux' ? describe : describe.skip)('a daemon that has only just started', () => {
  it('belongs to its own run and no other, also while it loads its program', () => {
    const env = { ...process.env, [GUARD_VARIABLE]: '/journal' };
    for (let started = 0; started < 200; started++) {
      const pid = Number(execSync('setsid sleep 60 >/dev/null 2>&1 & echo $!', { env }));
      const found = [belongsToRun(pid, '/journal'), belongsToRun(pid, '/other')];
      process.kill(pid);
      assert.deepEqual(found, [true, false]);
    }
  });
});
