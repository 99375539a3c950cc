import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import type { CloseResult } from '../../src/gaps';
import type { Project, StoredMutant } from './project';

/** Runs `close` once, with a budget that keeps the search short and that a busy machine does not use up. */
export async function closed(project: Project, ...args: string[]) {
  const run = await project.run('close', '--json', '--workers', '1', '--budget', '30', ...args);
  assert.equal(run.code, 0, run.stderr);
  const result: Omit<CloseResult, 'edits'> = JSON.parse(run.stdout);
  const mutants = project.stored();
  const named = (name: string) => {
    const mutant = mutants.find(({ symbol, description }) => `${symbol}: ${description}` === name);
    assert.ok(
      mutant,
      `no "${name}" among ${mutants.map((own) => `${own.symbol}: ${own.description}`).join('\n')}`,
    );
    return mutant;
  };
  const added = result.diff.split(/\r?\n/).flatMap((line) => (/^\+(?!\+\+)/.test(line) ? line.slice(1) : []));
  return {
    ...run,
    ...result,
    mutants,
    named,
    added: added.join('\n'),
    whyOpen: (name: string) => result.open.find(({ id }) => id === named(name).id)?.reason ?? 'It is closed.',
    /** The lines of the test that closes it, without their indentation. */
    testFor(name: string) {
      const { id } = named(name);
      const test = result.closed.find((own) => own.mutants.includes(id));
      assert.ok(test, `${name} is open: ${result.open.find((own) => own.id === id)?.reason}`);
      const start = added.findIndex(
        (line) =>
          /^\s*(?:it|test)\(/.test(line) &&
          line.replaceAll('\\', '').includes(test.test.replaceAll('\\', '')),
      );
      const indent = /^\s*/.exec(added[start])![0];
      const end = added.findIndex((line, at) => at > start && line.startsWith(`${indent}})`));
      return { ...test, body: added.slice(start + 1, end).map((line) => line.trim()) };
    },
  };
}

export type Closed = Awaited<ReturnType<typeof closed>>;

/** The project's own test script, with this mutant really written into its file. */
export function plainRun(project: Project, mutant?: StoredMutant) {
  const text = mutant && project.read(mutant.file);
  if (mutant && text) {
    const lines = text.split(/(?<=\n)/);
    const [start, end] = [mutant.location.start, mutant.location.end].map(
      ({ line, column }) => lines.slice(0, line - 1).join('').length + column - 1,
    );
    project.write({ [mutant.file]: text.slice(0, start) + mutant.replacement + text.slice(end) });
  }
  const folders = [project.path('node_modules/.bin'), path.dirname(process.execPath), process.env.PATH];
  const script = JSON.parse(project.read('package.json')).scripts.test.replace(/^nyc /, '');
  const run = spawnSync(script, {
    shell: true,
    cwd: project.root,
    encoding: 'utf8',
    env: { ...process.env, CI: 'true', TS_NODE_TRANSPILE_ONLY: 'true', PATH: folders.join(path.delimiter) },
  });
  if (mutant && text) project.write({ [mutant.file]: text });
  return { passes: run.status === 0, output: run.stdout + run.stderr };
}
