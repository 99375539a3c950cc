import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, statSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { Journal } from '../../src/gaps/confine/journal';
import { EFFECTS_FILE, GUARD_VARIABLE } from '../../src/gaps/probe/core/effects';
import { seeded } from '../support/fuzz';
import { Project, REPOSITORY } from '../support/project';
import { contentsOf } from './belongings';

const name = fc.constantFrom(
  'a',
  'b',
  'd',
  'd/a',
  'd/e',
  'd/e/a',
  'link',
  'link/a',
  'dangling',
  'new',
  'new/a',
);
const recursive = { recursive: true };
const operation = fc.oneof(
  fc.tuple(fc.constantFrom('writeFileSync', 'appendFileSync'), name, fc.constantFrom('x', 'yy')),
  fc.tuple(fc.constantFrom('renameSync', 'copyFileSync', 'linkSync', 'symlinkSync'), name, name),
  fc.tuple(fc.constantFrom('rmSync', 'mkdirSync'), name, fc.constant(recursive)),
  fc.tuple(fc.constantFrom('unlinkSync', 'rmdirSync', 'truncateSync'), name),
  fc.tuple(fc.constant('cpSync'), name, name, fc.constant(recursive)),
  fc.tuple(fc.constant('chmodSync'), name, fc.constant(0o700)),
);

const APPLY = `for (const [name, ...args] of JSON.parse(process.argv[1])) try { fs[name](...args) } catch {}`;

function scene() {
  const project = new Project({ 'in/a': '1', 'in/b': '2', 'in/d/a': '3', 'in/d/e/a': '4' }, { vitest: null });
  symlinkSync('d', project.path('in/link'));
  symlinkSync('missing', project.path('in/dangling'));
  mkdirSync(project.path('../ts-oracle-scratch'));
  const folder = project.path('in');
  const apply = (journal: Journal, operations: unknown[]) =>
    execFileSync(
      process.execPath,
      ['--require', path.join(REPOSITORY, 'dist', 'preload.js'), '-e', APPLY, JSON.stringify(operations)],
      { cwd: folder, env: { [GUARD_VARIABLE]: journal.folder } },
    );
  const open = (files?: Record<string, 'tree'>) =>
    new Journal(project.path('../ts-oracle-scratch'), 'run').create({
      root: project.root,
      footprint: files && { files, createsIn: [], calls: [] },
    });
  return { project, folder, apply, open };
}

describe('the journal of a run', () => {
  it('undoes any series of changes, by one process after another', () => {
    let changed = 0;
    const series = fc.array(operation, { minLength: 4, maxLength: 12 });
    fc.assert(
      fc.property(series, series, (first, second) => {
        const { folder, apply, open } = scene();
        const before = contentsOf(folder);
        const journal = open({ [folder]: 'tree' });
        for (const operations of [first, second]) apply(journal, operations);
        changed += Number(JSON.stringify(contentsOf(folder)) !== JSON.stringify(before));
        journal.close('cut short');
        assert.deepEqual(contentsOf(folder), before);
      }),
      seeded(25),
    );
    assert.ok(changed > 20);
  });

  it('keeps the original where two runs change one file at once, whichever ends first', () => {
    for (const order of ['toSorted', 'toReversed'] as const) {
      const { project, apply, open } = scene();
      const journals = [open(), open()];
      for (const [index, journal] of journals.entries())
        apply(journal, [['writeFileSync', 'a', `run ${index}`]]);
      for (const journal of journals[order]()) journal.close('hooks ran');
      assert.equal(project.read('in/a'), '1');
    }
  });

  it('closes while a test process is still adding notes', async () => {
    const { open } = scene();
    for (let round = 0; round < 5; round++) {
      const journal = open();
      const note = `try { fs.appendFileSync(process.argv[1], '') } catch {}`;
      const script = `${note}; fs.writeSync(1, 'ready'); for (const end = Date.now() + 10000; Date.now() < end; ) ${note}`;
      const writer = spawn(process.execPath, ['-e', script, path.join(journal.folder, EFFECTS_FILE)]);
      try {
        await once(writer.stdout, 'data');
        journal.close('cut short');
        assert.equal(existsSync(journal.folder), false);
      } finally {
        writer.kill('SIGKILL');
      }
    }
  });

  it('keeps a file that one run has moved aside while another makes it', () => {
    const { project, apply, open } = scene();
    const [first, second] = [open(), open()];
    apply(first, [['renameSync', 'a', 'aside']]);
    apply(second, [['writeFileSync', 'a', 'x']]);
    for (const journal of [first, second]) journal.close('cut short');
    assert.equal(project.read('in/a'), '1');
  });

  it("keeps the user's edit of a file whose mode the tests have changed", () => {
    const { project, apply, open } = scene();
    const { mode } = statSync(project.path('in/a'));
    const journal = open();
    apply(journal, [['chmodSync', 'a', 0o700]]);
    project.write({ 'in/a': 'edited' });
    journal.close('cut short');
    assert.deepEqual([project.read('in/a'), statSync(project.path('in/a')).mode], ['edited', mode]);
  });

  it('leaves what unmutated tests have made or logged, and no file that they have overwritten', () => {
    const { project, apply, open } = scene();
    const journal = open();
    apply(journal, [
      ['writeFileSync', 'built', 'x'],
      ['appendFileSync', 'a', 'x'],
      ['appendFileSync', 'b', 'x'],
      ['writeFileSync', 'b', 'y'],
    ]);
    journal.close('hooks ran');
    assert.deepEqual(
      ['built', 'a', 'b'].map((file) => project.read(`in/${file}`)),
      ['x', '1x', '2'],
    );
  });
});
