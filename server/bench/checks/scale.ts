import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { percentile } from '../types/timing';
import { commitAll, edit, runCheck, settle } from './run';

const SIZES = [1000, 10_000];
const FILES_A_FOLDER = 50;
const WARM_ROUNDS = 5;

export async function benchScale(scratch: string): Promise<void> {
  const rows: Record<string, object> = {};
  for (const size of SIZES) {
    const root = path.join(scratch, String(size));
    generate(root, size);
    await settle(root);
    // Nearly every module imports the first, directly or through others.
    const runs = Array.from({ length: 1 + WARM_ROUNDS }, (_, round) => {
      edit(path.join(root, `src/${stemOf(0)}.ts`), moduleText(0), round);
      return runCheck(root, { withPeak: true });
    });
    const [cold, ...warm] = runs.map(({ ms }) => ms);
    rows[`${size} files`] = {
      lines: size * moduleText(size).split('\n').length,
      'cold ms': Math.round(cold ?? 0),
      'warm p50 ms': Math.round(percentile(warm, 0.5)),
      'peak MB': Math.max(...runs.map(({ megabytes }) => megabytes)),
    };
  }
  console.table(rows);
}

export function generate(root: string, size: number): void {
  for (let number = 0; number < size; number++) {
    const file = path.join(root, `src/${stemOf(number)}.ts`);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, moduleText(number));
  }
  writeFileSync(path.join(root, 'package.json'), '{}');
  writeFileSync(
    path.join(root, 'tsconfig.json'),
    JSON.stringify({ compilerOptions: { paths: { '@/*': ['./src/*'] } } }),
  );
  commitAll(root);
}

function stemOf(number: number): string {
  return `part${Math.floor(number / FILES_A_FOLDER)}/module${number}`;
}

/** No two are the same. Each imports up to four earlier ones, by a path and by an alias. */
function moduleText(n: number): string {
  const others = [...new Set([n - 1, n - 7, n >> 1, n % 97])].filter((other) => other >= 0 && other < n);
  const imports = others.map(
    (other, at) => `import { rate${other} } from '${at % 2 ? '@' : '..'}/${stemOf(other)}.js';`,
  );
  const functions = ['total', 'refund', 'forecast'].map(
    (name, at) => `
/** The ${name} of the orders of kind ${n}. */
export function ${name}${n}(orders: readonly Order${n}[], limit = ${n + at}): number {
  let ${name} = ${others.map((other) => `rate${other}`).join(' + ') || 0};
  for (const order of orders) {
    if (order.count${n} > limit && order.note?.startsWith('${name} ${n}')) {
      ${name} += Math.round(order.price * rate${n});
    } else {
      ${name} -= (order.extra as number) ?? ${n};
    }
  }
  return orders.some((order) => order.count${n} < ${at}) ? -${name} : ${name};
}`,
  );
  return `${imports.join('\n')}

export interface Order${n} {
  price: number;
  count${n}: number;
  note?: string;
  extra: unknown;
}

export const rate${n} = ${n} / 100;
${functions.join('\n')}
`;
}
