import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { taggedName, whileLocked } from '../../src/storage';
import { Project } from '../support/project';

describe('the lock of a process that has ended', () => {
  for (const [age, days] of [
    ['long ago', -1],
    ['just now', 1],
  ] as const)
    it(`${age} goes to one at a time of those who wait`, async () => {
      const project = new Project({ 'state/file': '' }, { vitest: null });
      const [file, lock] = [project.path('state/file'), project.path('state/file.lock')];
      const { pid } = spawnSync(process.execPath, ['--version']);
      writeFileSync(`${taggedName(lock).replace(/\d+$/, String(pid))}.holder`, '');
      mkdirSync(lock);
      const date = new Date(Date.now() + days * 86_400_000);
      utimesSync(lock, date, date);

      const steps: string[] = [];
      const work = async (): Promise<void> => {
        steps.push('in');
        if (others.length === 0) others.push(whileLocked(file, work), whileLocked(file, work));
        // Room for the others to come in, if they can.
        await sleep(150);
        steps.push('out');
      };
      const others: Promise<void>[] = [];
      await whileLocked(file, work);
      await Promise.all(others);
      assert.deepEqual(steps, ['in', 'out', 'in', 'out', 'in', 'out']);
      assert.deepEqual(readdirSync(project.path('state')), ['file']);
    });
});
