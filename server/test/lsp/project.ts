import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

export const REPOSITORY = path.resolve(__dirname, '../../..');

export const PACKAGE = JSON.stringify({ type: 'module', scripts: { test: 'vitest run' } });

export const SOURCE = `const LIMIT = 100;

export function isLarge(total: number): boolean {
  return total > LIMIT;
}

export function inRange(value: number): boolean {
  return value >= 1 && value <= 9;
}

export function double(value: number): number {
  return value * 2;
}

export class Scale {
  clamp(value: number): number {
    if (value < 0) return 0;
    return value + 1;
  }
}
`;

export const TESTS = `import { describe, expect, it } from 'vitest';
import { double, inRange, isLarge } from '../src/size';

describe('isLarge', () => {
  it('tells large from small', () => {
    expect([isLarge(120), isLarge(20)]).toEqual([true, false]);
  });
});

it('checks a range', () => {
  expect([inRange(0), inRange(5), inRange(10)]).toEqual([false, true, false]);
});

it('doubles', () => {
  expect(double(3)).toBe(6);
});
`;

/** One survivor in `isLarge`, two on one line in `inRange`, none in `double`, and `clamp` is unreached. */
export const SIZES = { 'package.json': PACKAGE, 'src/size.ts': SOURCE, 'test/size.test.ts': TESTS };

/** A folder of its own that uses this repository's vitest. */
export class Project {
  private readonly scratch = mkdtempSync(path.join(tmpdir(), 'oracle-lsp-'));
  readonly root: string;

  constructor(files: Record<string, string>, name = 'project') {
    this.root = path.join(this.scratch, name);
    for (const [file, text] of Object.entries(files)) this.write(file, text);
    symlinkSync(path.join(REPOSITORY, 'node_modules'), this.path('node_modules'), 'junction');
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

  read(file: string) {
    return readFileSync(this.path(file), 'utf8');
  }

  write(file: string, text: string) {
    mkdirSync(path.dirname(this.path(file)), { recursive: true });
    writeFileSync(this.path(file), text);
  }

  delete(file: string) {
    rmSync(this.path(file), { recursive: true });
  }

  dispose() {
    rmSync(this.scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}
