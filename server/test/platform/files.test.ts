import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { closeSync, mkdirSync, openSync, readdirSync, renameSync } from 'node:fs';
import { devNull } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { spelledAsOnDisk } from '../../src/files';
import { Journal, readEffects } from '../../src/gaps/confine/journal';
import { effectsOf, GUARD_VARIABLE, type Footprint } from '../../src/gaps/probe/core/effects';
import { pathsOf } from '../../src/gaps/probe/node/guard/named-paths';
import { listProjectFiles } from '../../src/git';
import { removeScratch, writeAtomically } from '../../src/storage';
import { contentsOf } from '../confine/belongings';
import { REPOSITORY } from '../support/project';
import { describeOnWindows, describeWhereCaseIsIgnored, projectWith } from './systems';

function scene(allowed: Footprint['files'] = {}) {
  const project = projectWith([], '--- Data/Notes.txt\nmine\n--- Data/Other.txt\nalso mine');
  mkdirSync(project.path('../ts-oracle-scratch'));
  const files = Object.fromEntries(
    Object.entries(allowed).map(([file, extent]) => [project.path(file), extent]),
  );
  const journal = new Journal(project.path('../ts-oracle-scratch'), 'run');
  journal.create({ root: project.root, footprint: { files, createsIn: [], calls: [] } });
  /** Runs each statement as a mutant would, and returns the kinds of all that were blocked. */
  const runMutant = (...statements: string[]) => {
    const script = statements.map(
      (one) => `try { ${one} } catch (error) { if (error.code !== 'EACCES') throw error; }`,
    );
    execFileSync(
      process.execPath,
      ['--require', path.join(REPOSITORY, 'dist', 'preload.js'), '-e', script.join(' ')],
      {
        cwd: project.root.toLowerCase(),
        env: { ...process.env, [GUARD_VARIABLE]: journal.folder },
      },
    );
    return effectsOf(readEffects(journal.folder), 'refused').map(({ blocked }) => blocked.kind);
  };
  return { project, journal, runMutant };
}

describeWhereCaseIsIgnored('a file under another case of its name', () => {
  it('is spelled as on disk, as far as it exists', () => {
    const { project } = scene();
    const spelled = (file: string) => spelledAsOnDisk(project.path(file).toLowerCase());
    assert.equal(spelled('Data/Notes.txt'), project.path('Data/Notes.txt'));
    assert.equal(spelled('Data/New/File.txt'), project.path('Data/new/file.txt'));
  });

  it('is listed as on disk, although git has another name for it', async () => {
    const { project } = scene();
    renameSync(project.path('Data'), project.path('moved'));
    renameSync(project.path('moved'), project.path('data'));
    const listed = await listProjectFiles(project.root);
    assert.deepEqual(listed, ['.gitignore', 'data/Notes.txt', 'data/Other.txt', 'package.json']);
  });

  it('may be changed by a mutant if the tests change it, and gets its name and content back', () => {
    const { project, journal, runMutant } = scene({ 'Data/Notes.txt': 'file' });
    const before = contentsOf(project.path('Data'));
    const blocked = runMutant(
      "fs.unlinkSync('data/NOTES.txt')",
      "fs.writeFileSync('DATA/Notes.txt', 'new')",
      "fs.unlinkSync('data/other.txt')",
    );
    assert.deepEqual(blocked, ['write']);
    // In two steps, as Wine skips a rename that changes only the case.
    renameSync(project.path('Data/Notes.txt'), project.path('moved'));
    renameSync(project.path('moved'), project.path('Data/NOTES.TXT'));
    assert.deepEqual(readdirSync(project.path('Data')).toSorted(), ['NOTES.TXT', 'Other.txt']);
    journal.close('cut short');
    assert.deepEqual(contentsOf(project.path('Data')), before);
  });
});

describeOnWindows('the guard, on Windows', () => {
  it('lets a mutant write to the null device, and sees through a long path', () => {
    const { project, runMutant } = scene();
    assert.deepEqual(runMutant(`fs.writeFileSync(${JSON.stringify(devNull)}, 'x')`), []);
    assert.deepEqual(runMutant("fs.unlinkSync(path.toNamespacedPath('Data/Notes.txt'))"), ['write']);
    assert.ok(project.has('Data/Notes.txt'));
  });

  it('finds the file in a URL that a program is passed', () => {
    const { project } = scene();
    const file = project.path('Data/Notes.txt');
    assert.deepEqual(pathsOf([pathToFileURL(file).href], project.root), [file]);
  });

  it("keeps a mutant from changing the project's repository through cmd.exe", () => {
    const { runMutant } = scene();
    const blocked = runMutant(
      "child_process.execFileSync('cmd', ['/c', 'git', 'stash'])",
      "child_process.execFileSync('cmd.exe', ['/d', '/s', '/c', '\"cd /d Data && Git.exe stash\"'])",
    );
    assert.deepEqual(blocked, ['irreversible', 'irreversible']);
  });
});

describeOnWindows('a file that another program has open', () => {
  async function whileOpen(file: string, work: () => Promise<void>) {
    const descriptor = openSync(file, 'r');
    await Promise.all([work(), sleep(200).then(() => closeSync(descriptor))]);
  }

  it('is replaced once that lets go', async () => {
    const { project } = scene();
    const file = project.path('Data/Notes.txt');
    await whileOpen(file, () => writeAtomically(file, 'new'));
    assert.equal(project.read('Data/Notes.txt'), 'new');
    assert.deepEqual(readdirSync(project.path('Data')).toSorted(), ['Notes.txt', 'Other.txt']);
  });

  it('is removed with its scratch folder once that lets go', async () => {
    const { project } = scene();
    await whileOpen(project.path('Data/Notes.txt'), () => removeScratch(project.path('Data')));
    assert.ok(!project.has('Data'));
  });
});
