import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Gap } from '../../src/gaps';

export const REPOSITORY = path.join(__dirname, '..', '..', '..');
export const CLI = path.join(REPOSITORY, 'dist', 'cli.js');

/** Node reads that file at every start, which takes longer than the start itself. Only installs need the network. */
export const { NODE_EXTRA_CA_CERTS } = process.env;
delete process.env.NODE_EXTRA_CA_CERTS;

/** The folder of each vitest under test. 4.1 is the repository's own; the others are npm workspaces. */
export const VITEST = Object.fromEntries(
  ['2', '3', '4.0', '4.1', '5'].map((version) => {
    const from =
      version === '4.1' ? REPOSITORY : path.join(__dirname, '..', 'toolchains', `vitest-${version}`);
    return [version, path.dirname(createRequire(path.join(from, 'index.js')).resolve('vitest/package.json'))];
  }),
);

const made: string[] = [];
process.on('exit', () =>
  made.forEach((folder) => rmSync(folder, { recursive: true, force: true, maxRetries: 10 })),
);

/** One string holds several files, each after a line `--- path`. */
export function filesIn(fixture: string) {
  const indent = /^\n( *)/.exec(fixture)?.[1] ?? '';
  const [, ...parts] = fixture.replaceAll(`\n${indent}`, '\n').split(/^--- (.*)\n/m);
  return Object.fromEntries(
    parts.flatMap((part, index) => (index % 2 ? [] : [[part, `${parts[index + 1].trimEnd()}\n`]])),
  );
}

/** A real project in a temp folder: a git repository with vitest linked in. */
export class Project {
  readonly root: string;
  private env?: NodeJS.ProcessEnv;

  constructor(
    fixture: string | Record<string, string>,
    { vitest = '4.1', name = 'project' }: { vitest?: string | null; name?: string } = {},
  ) {
    const folder = realpathSync.native(mkdtempSync(path.join(tmpdir(), 'ts-oracle-test-')));
    made.push(folder);
    this.root = path.join(folder, name);
    this.write({
      'package.json': '{ "type": "module", "scripts": { "test": "vitest run" } }',
      '.gitignore': 'node_modules\n',
      ...(typeof fixture === 'string' ? filesIn(fixture) : fixture),
    });
    if (vitest) {
      this.link('node_modules/vitest', VITEST[vitest]);
      this.link('node_modules/.bin/vitest', path.join(VITEST[vitest], 'vitest.mjs'));
    }
    this.git('init', '--quiet');
    this.git('add', '.');
  }

  path(file: string) {
    return path.join(this.root, file);
  }

  /** Escaped as Node does it, which is not how the server would. */
  uri(file = '') {
    return pathToFileURL(this.path(file)).href;
  }

  has(file: string) {
    return existsSync(this.path(file));
  }

  delete(file: string) {
    rmSync(this.path(file), { recursive: true });
  }

  read(file: string) {
    return readFileSync(this.path(file), 'utf8');
  }

  write(files: Record<string, string | Buffer>) {
    for (const [file, text] of Object.entries(files)) {
      mkdirSync(path.dirname(this.path(file)), { recursive: true });
      writeFileSync(this.path(file), text);
    }
  }

  link(file: string, target: string) {
    mkdirSync(path.dirname(this.path(file)), { recursive: true });
    symlinkSync(target, this.path(file), 'junction');
  }

  git(...args: string[]) {
    return execFileSync('git', args, { cwd: this.root, encoding: 'utf8', stdio: 'pipe' });
  }

  commit() {
    this.git('add', '.');
    this.git(
      '-c',
      'user.name=test',
      '-c',
      'user.email=test@example.invalid',
      'commit',
      '--quiet',
      '--no-gpg-sign',
      '-m',
      'A commit',
    );
  }

  /** Its commands get an empty home and temp folder, and so no longer find the project itself in temp. */
  onNewMachine() {
    const [home, temp] = [this.path('../home'), this.path('../tmp')];
    for (const folder of [home, temp]) mkdirSync(folder);
    const rest = Object.entries(process.env).filter(([name]) => !name.startsWith('XDG_'));
    this.env = {
      ...Object.fromEntries(rest),
      HOME: home,
      USERPROFILE: home,
      TMPDIR: temp,
      TEMP: temp,
      TMP: temp,
    };
    return this;
  }

  /** As on a system with no bubblewrap, or one that denies it namespaces. */
  withoutSandbox() {
    const folder = this.path('../bin');
    mkdirSync(folder);
    writeFileSync(path.join(folder, 'bwrap'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
    return this.withVariables({ PATH: `${folder}${path.delimiter}${process.env.PATH}` });
  }

  withVariables(variables: Record<string, string>) {
    this.env = { ...(this.env ?? process.env), ...variables };
    return this;
  }

  start(args: string[], cwd = '.') {
    const child = spawn(process.execPath, [CLI, ...args], { cwd: this.path(cwd), env: this.env });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const)
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    const done = once(child, 'close').then(([code]) => ({ code, ...output }));
    return { child, output, done };
  }

  run(...args: string[]) {
    return this.start(args).done;
  }

  /** The mutants in results.json, each with its file. */
  stored(out = '.ts-oracle/gaps') {
    const { files } = JSON.parse(this.read(`${out}/results.json`));
    return Object.entries<{ mutants: Record<string, never>[] }>(files).flatMap(([file, { mutants }]) =>
      mutants.map((mutant): StoredMutant => ({ ...(mutant as unknown as StoredMutant), file })),
    );
  }
}

export interface StoredMutant {
  id: string;
  file: string;
  symbol: string;
  description: string;
  status: string;
  statusReason?: string;
  location: { start: { line: number; column: number }; end: { line: number; column: number } };
  replacement: string;
  coveredBy: string[];
  killedBy?: string[];
  gap?: Gap;
}
