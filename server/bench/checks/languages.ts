// npm run bench -- languages: the same generated project in each language, at two sizes.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { percentile } from '../types/timing';
import { commitAll, runCheck, settle } from './run';

const SIZES = [500, 5000];
const FILES_A_FOLDER = 20;
const FUNCTIONS = ['total', 'refund', 'forecast', 'discount'];
const WARM_ROUNDS = 7;

interface Dialect {
  manifests: Record<string, string>;
  extension: string;
  head(number: number, earlier: number): string;
  /** About ten lines. No two are the same. */
  part(name: string, number: number): string;
  /** Something with a syntax error. */
  wrong: string;
}

const folderOf = (number: number): string => `part${Math.floor(number / FILES_A_FOLDER)}`;

const braced = (head: string, name: string, n: number, [open, close]: string): string => `${head} {
  if ${open}count > ${n}${close} {
    count += charge("${name} ${n}", ${n});
  } else {
    count -= credit("${name}", count, ${n});
  }
  note("${name} ${n} done", count * ${n});
  return count;
}
`;

const DIALECTS: Record<string, Dialect> = {
  typescript: {
    manifests: {},
    extension: 'ts',
    head: (_, earlier) => `import '../${folderOf(earlier)}/module${earlier}';\n`,
    part: (name, n) => braced(`export function ${name}${n}(count: number): number`, name, n, '()'),
    wrong: 'const = ',
  },
  python: {
    manifests: {},
    extension: 'py',
    head: (_, earlier) => `import ${folderOf(earlier)}.module${earlier}\n`,
    part: (name, n) => `def ${name}${n}(count: int) -> int:
    if count > ${n}:
        count += charge("${name} ${n}", ${n})
    else:
        count -= credit("${name}", count, ${n})
    note("${name} ${n} done", count * ${n})
    return count

`,
    wrong: 'a = = ',
  },
  go: {
    manifests: { 'go.mod': 'module shop\n' },
    extension: 'go',
    head: (n, earlier) => `package ${folderOf(n)}\nimport _ "shop/src/${folderOf(earlier)}"\n`,
    part: (name, n) => braced(`func ${name}${n}(count int) int`, name, n, '  '),
    wrong: 'var = ',
  },
  rust: {
    manifests: { 'Cargo.toml': '[package]\nname = "shop"\n', 'src/lib.rs': '' },
    extension: 'rs',
    head: (_, earlier) => `use crate::${folderOf(earlier)}::module${earlier};\n`,
    part: (name, n) => braced(`pub fn ${name}${n}(mut count: i32) -> i32`, name, n, '  '),
    wrong: 'const = ',
  },
  protobuf: {
    manifests: {},
    extension: 'proto',
    head: (_, earlier) => `syntax = "proto3";\nimport "${folderOf(earlier)}/module${earlier}.proto";\n`,
    part: (name, n) =>
      `message ${name}${n} {\n${[1, 2, 3, 4, 5, 6, 7].map((id) => `  string ${name}_${n}_${id} = ${id};\n`).join('')}}\n`,
    wrong: 'message = ',
  },
};

export async function benchLanguages(): Promise<void> {
  const rows: Record<string, object> = {};
  for (const [language, dialect] of Object.entries(DIALECTS)) {
    for (const size of SIZES) {
      const root = realpathSync(mkdtempSync(path.join(tmpdir(), 'ts-oracle-bench-')));
      rows[`${language}, ${size} files`] = await measure(root, dialect, size).finally(() =>
        rmSync(root, { recursive: true }),
      );
    }
  }
  console.table(rows);
}

async function measure(root: string, dialect: Dialect, size: number): Promise<object> {
  const write = (file: string, text: string): void => {
    mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    writeFileSync(path.join(root, file), text);
  };
  const writeModule = (n: number, more = ''): void =>
    write(
      `src/${folderOf(n)}/module${n}.${dialect.extension}`,
      dialect.head(n, n >> 1) + FUNCTIONS.map((name) => dialect.part(name, n)).join('\n') + more,
    );
  for (const [file, text] of Object.entries(dialect.manifests)) write(file, text);
  for (let n = 0; n < size; n++) writeModule(n);
  commitAll(root);
  await settle(root);
  const runs = Array.from({ length: 1 + WARM_ROUNDS }, (_, round) => {
    writeModule(size >> 2, `${dialect.wrong}${round};\n`);
    return runCheck(root, { withPeak: true, rule: 'syntax/error' });
  });
  const [cold, ...warm] = runs;
  return {
    'cold ms': Math.round(cold?.ms ?? 0),
    'warm p50 ms': Math.round(
      percentile(
        warm.map(({ ms }) => ms),
        0.5,
      ),
    ),
    'peak MB': Math.max(...runs.map(({ megabytes }) => megabytes)),
  };
}
