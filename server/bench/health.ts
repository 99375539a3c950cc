// npm run bench -- health PROJECT
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import path from 'node:path';

const CLI = path.join(__dirname, '..', '..', 'dist', 'cli.js');
const RUNS = 7;

/** Times the whole command: once with nothing measured, and then with fresh signals. */
export async function benchHealth([given]: string[]): Promise<void> {
  if (given === undefined) throw new Error('Name a project: npm run bench -- health PROJECT');
  const project = path.resolve(process.env.INIT_CWD ?? '.', given);
  const review = (): number => {
    const start = performance.now();
    execFileSync(process.execPath, [CLI, 'health', 'review', '--root', project]);
    return Math.round(performance.now() - start);
  };
  for (const name of ['types', 'checks'])
    rmSync(path.join(project, '.ts-oracle/health/signals', `${name}.json`), { force: true });
  const first = review();
  const fresh = Array.from({ length: RUNS }, review).toSorted((a, b) => a - b);
  console.log(
    `Measuring all: ${first} ms. With fresh signals: ${fresh[RUNS >> 1]} ms, the median of ${fresh.join(', ')}.`,
  );
}
