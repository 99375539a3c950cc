import assert from 'node:assert/strict';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import path from 'node:path';
import { findSandbox } from '../../src/gaps/confine/sandbox';
import { REPOSITORY, type Project } from '../support/project';

/** Every path below a folder, with its mode and content. */
export function contentsOf(folder: string, leaveOut = /^$/): Record<string, string> {
  const entries = readdirSync(folder).flatMap((name) => {
    const file = path.join(folder, name);
    const stats = lstatSync(file);
    if (leaveOut.test(name)) return [];
    if (stats.isSymbolicLink()) return [[file, `→ ${readlinkSync(file)}`]];
    if (!stats.isDirectory()) return [[file, `${stats.mode} ${readFileSync(file, 'latin1')}`]];
    return [[file, String(stats.mode)], ...Object.entries(contentsOf(file, leaveOut))];
  });
  return Object.fromEntries(entries);
}

/**
 * Commits the project, gives it a scratch home and temp folder and a memory cap, and adds what a user has around:
 * an edit, an untracked file, an ignored one, and files at home and in temp. Returns a check that all is still there.
 */
export function withBelongings(project: Project) {
  project.write({ 'README.md': 'committed\n', '.gitignore': 'node_modules\n.env\n*.db\n' });
  project.commit();
  project.onNewMachine().withVariables({ NODE_OPTIONS: '--max-old-space-size=1024' });
  project.write({
    'README.md': 'edited\n',
    'untracked.txt': 'mine\n',
    '.env': 'SECRET=1\n',
    '../home/notes.txt': 'mine\n',
    '../tmp/download.txt': 'mine\n',
  });
  // Ours, and the caches that runners and npm keep in any run.
  const leaveOut =
    /^(?:\.ts-oracle|node_modules|bin|\.npm|\.local|\.cache|tsx-\d+|node-compile-cache|[\w-]{21})$/;
  const before = contentsOf(project.path('..'), leaveOut);
  return () => assert.deepEqual(contentsOf(project.path('..'), leaveOut), before);
}

/** Skips the suite where the system offers no sandbox. CI installs what it takes. */
export function needsSandbox() {
  before(async function () {
    if (await findSandbox(REPOSITORY)) return;
    assert.ok(!process.env.CI, 'bubblewrap cannot make a sandbox');
    console.log('    Skipped: this needs bubblewrap 0.11 or later.');
    this.skip();
  });
}

/** A source file with one mutant for each name, which turns that function's `false` into `true`. */
export function switches(names: string[]) {
  const functions = names.map((name) => `export const ${name} = (is = false) => is;`);
  return `// Stryker disable ArrowFunction\n${functions.join(' ')}`;
}

/** The status of each such mutant, or for one that is pending, its reason. */
export function outcomes(project: Project) {
  const flipped = project.stored().filter(({ description }) => description === 'false → true');
  return Object.fromEntries(
    flipped.map(({ symbol, status, statusReason }) => [
      symbol,
      status === 'Pending'
        ? statusReason!.replace(/^The mutant was (.*), which the unmutated.*/, '$1')
        : status,
    ]),
  );
}
