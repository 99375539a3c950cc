import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import type { Project, StoredMutant } from './project';

/** Really writes each mutant into its file, and checks its verdict against the exit code of the `test` script. */
export function assertAsWrittenIn(project: Project, mutants: StoredMutant[]) {
  assert.notEqual(mutants.length, 0, 'no mutant to check');
  const folders = [project.path('node_modules/.bin'), path.dirname(process.execPath), process.env.PATH];
  for (const { file, location, replacement, description, status } of mutants) {
    const text = project.read(file);
    const lines = text.split(/(?<=\n)/);
    const [start, end] = [location.start, location.end].map(
      ({ line, column }) => lines.slice(0, line - 1).join('').length + column - 1,
    );
    project.write({ [file]: text.slice(0, start) + replacement + text.slice(end) });
    // Both runners keep timings, and run another way once they have some.
    const plain = spawnSync(`${JSON.parse(project.read('package.json')).scripts.test} --no-cache`, {
      shell: true,
      cwd: project.root,
      encoding: 'utf8',
      env: { ...process.env, CI: 'true', PATH: folders.join(path.delimiter) },
    });
    project.write({ [file]: text });
    const expected = plain.status === 0 ? /^(?:Survived|NoCoverage)$/ : /^Killed$/;
    assert.match(status, expected, `${description} is ${status}\n${plain.stdout}${plain.stderr}`);
  }
}
