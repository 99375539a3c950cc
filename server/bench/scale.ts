// npm run bench -- scale
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { measure, type Cost } from './measure';
import { runOracle } from './tools';

const SIZES = [150, 1500];
const RUNS = 5;
const VITEST = path.join(__dirname, '..', '..', 'node_modules', 'vitest');

/** Judges one function among many independent test files, in turn with vitest on that function's own test file. */
export async function benchScale(): Promise<void> {
  const rows: Record<string, object> = {};
  for (const size of SIZES) {
    const scratch = mkdtempSync(path.join(tmpdir(), 'ts-oracle-bench-'));
    try {
      const project = generate(path.join(scratch, 'project'), size);
      const [own, ours]: [Cost[], Cost[]] = [[], []];
      while (ours.length < RUNS) {
        own.push(await measure([path.join(VITEST, 'vitest.mjs'), 'run', 'src/m7.test.ts'], project));
        ours.push(await runOracle({ project, targets: ['src/m7.ts'], scratch }));
      }
      const [ownMs, wallMs] = [median(own, 'wallMs'), median(ours, 'wallMs')];
      rows[`${size} test files`] = {
        'own test file ms': ownMs,
        'first lens ms': median(ours, 'firstGapMs'),
        'last verdict ms': wallMs,
        ratio: Number((wallMs / ownMs).toFixed(1)),
        'peak MB': Math.round(median(ours, 'peakBytes') / 1e6),
      };
    } finally {
      rmSync(scratch, { recursive: true });
    }
  }
  console.table(rows);
}

function median(costs: Cost[], name: keyof Cost): number {
  return Math.round(costs.map((cost) => cost[name] ?? 0).toSorted((a, b) => a - b)[costs.length >> 1] ?? 0);
}

function generate(project: string, size: number): string {
  for (const folder of ['src', 'node_modules']) mkdirSync(path.join(project, folder), { recursive: true });
  symlinkSync(VITEST, path.join(project, 'node_modules', 'vitest'));
  const write = (file: string, text: string): void => writeFileSync(path.join(project, file), text);
  write('package.json', '{ "type": "module", "scripts": { "test": "vitest run" } }');
  write('.gitignore', 'node_modules');
  for (let n = 0; n < size; n++) {
    write(`src/m${n}.ts`, `export const fee = (total: number) => (total > 100 ? 0 : total + ${n});`);
    write(
      `src/m${n}.test.ts`,
      `import { expect, it } from 'vitest';
      import { fee } from './m${n}';
      it('is due up to a limit', () => expect([fee(200), fee(1)]).toEqual([0, ${n + 1}]));`,
    );
  }
  execFileSync('git', ['init', '--quiet'], { cwd: project });
  return project;
}
