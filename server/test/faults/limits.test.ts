import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, truncateSync } from 'node:fs';
import path from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { typedProject } from '../support/compilers';
import { CLI, REPOSITORY, type Project } from '../support/project';
import { describeOnPosix } from './scene';

const HEAP_MB = 160;
/** It takes no room on disk. Node would refuse to read a much larger one by itself. */
const SPARSE_BYTES = 3 * HEAP_MB * 2 ** 20;

interface Limit {
  /** A page of the manual, and the words in which it states the limit. */
  stated: [page: string, words: string];
  args: string[];
  typescript?: string;
  prepare?: (project: Project) => void;
  input?: () => Iterable<string | Buffer>;
  says: RegExp;
  code?: number;
}

function* blanks(megabytes = Infinity) {
  const chunk = Buffer.alloc(2 ** 20, ' ');
  for (let sent = 0; sent < megabytes; sent++) yield chunk;
}

const sparse = (file: string) => (project: Project) => {
  project.write({ [file]: '' });
  truncateSync(project.path(file), SPARSE_BYTES);
};
const written = (file: string, content: string) => (project: Project) => project.write({ [file]: content });

function stageTooMany(project: Project) {
  const blob = project.git('rev-parse', 'HEAD:src/a.ts').trim();
  const input = Array.from({ length: 100_001 }, (_, at) => `100644 ${blob}\tmany/${1e6 + at}.ts\n`).join('');
  execFileSync('git', ['update-index', '--index-info'], { cwd: project.root, input });
}

const OF_TYPES: Limit['stated'] = ['checks', 'a file is over 4 MiB'];
const OF_EDITS: Limit['stated'] = ['checks', 'proposed edits over 64 MiB'];
const OF_MUTANTS: Limit['stated'] = ['gaps', 'larger than 1 MiB'];
const OF_NESTING: Limit['stated'] = ['checks', 'more than 256 brackets deep'];

const LIMITS: Limit[] = [
  {
    stated: OF_TYPES,
    args: ['validate', 'src/big.ts'],
    prepare: sparse('src/big.ts'),
    says: /larger than 4 MiB/,
  },
  {
    stated: OF_TYPES,
    args: ['scope', 'src/a.ts', '--content-from', '-'],
    input: blanks,
    says: /larger than 4 MiB/,
  },
  {
    stated: ['checks', 'over 4 MiB'],
    args: ['check'],
    prepare: sparse('src/big.ts'),
    says: /larger than 4 MiB/,
  },
  ...['5.9', '7.1'].map((typescript): Limit => ({
    stated: ['checks', 'up to 64 MiB'],
    args: ['check', '--types'],
    typescript,
    prepare: sparse('src/big.ts'),
    says: /larger than 4 MiB/,
  })),
  {
    stated: OF_NESTING,
    args: ['check', 'src/deep.ts'],
    prepare: written('src/deep.ts', '(a = '.repeat(500_000)),
    says: /256/,
  },
  { stated: OF_EDITS, args: ['check', '--hypothetical', '-'], input: blanks, says: /larger than 64 MiB/ },
  {
    stated: OF_EDITS,
    args: ['check', '--hypothetical', 'edits'],
    prepare: sparse('edits'),
    says: /larger than 64 MiB/,
  },
  {
    stated: ['checks', 'more than 100,000 code'],
    args: ['check', '--staged'],
    prepare: stageTooMany,
    says: /the limit is 100,000/,
  },
  {
    stated: OF_MUTANTS,
    args: ['gaps', 'src/big.ts'],
    prepare: sparse('src/big.ts'),
    says: /larger than 1 MiB/,
  },
  {
    stated: OF_MUTANTS,
    args: ['gaps'],
    prepare: sparse('src/big.ts'),
    says: /Left out: .*larger than 1 MiB/,
    code: 0,
  },
  {
    stated: OF_MUTANTS,
    args: ['gaps', '--since', 'HEAD'],
    prepare: sparse('src/a.ts'),
    says: /Left out: .*larger than 1 MiB/,
    code: 0,
  },
  {
    stated: ['ci', 'at most 1,000'],
    args: ['gaps', '--shard', '1/1000000000000'],
    says: /at most 1000 shards/,
  },
  { stated: ['ask', 'a query over 4 KiB'], args: ['ask', '"\\'.repeat(50_000)], says: /longer than 4 KiB/ },
  {
    stated: ['agents', 'over 32 MiB'],
    args: ['serve'],
    input: () => blanks(4 * HEAP_MB),
    says: /longer than 32 MiB/,
    code: 0,
  },
  {
    stated: ['reference', '100 levels'],
    args: ['gaps', 'src'],
    prepare: written('ts-oracle.json', '['.repeat(500_000)),
    says: /100 levels/,
  },
  {
    stated: ['checks', '100 levels'],
    args: ['check', '--hypothetical', '-'],
    input: () => ['{"a":'.repeat(5_000_000)],
    says: /100 levels/,
  },
];

describeOnPosix(`input past a stated limit, with a heap of ${HEAP_MB} MB`, () => {
  for (const { stated, args, typescript, prepare, input = () => [], says, code = 2 } of LIMITS)
    it(`${stated[1]}: ${args.join(' ').slice(0, 40)}${typescript ? ` on ${typescript}` : ''}`, async () => {
      const project = typedProject(typescript ?? '5.9', {
        'package.json': '{ "scripts": { "test": "node --test" } }',
        'src/a.ts': 'export {};\n',
        'a.test.js': "require('node:test')('passes', () => {});\n",
      });
      project.commit();
      prepare?.(project);
      // The timeout only turns a hang into this test's failure.
      const child = spawn(process.execPath, [`--max-old-space-size=${HEAP_MB}`, CLI, ...args], {
        cwd: project.root,
        timeout: 100_000,
        killSignal: 'SIGKILL',
      });
      // A refusal closes the pipe.
      void pipeline(Readable.from(input()), child.stdin).catch(() => undefined);
      const [stdout, stderr] = await Promise.all([
        text(child.stdout),
        text(child.stderr),
        once(child, 'exit'),
      ]);
      assert.match(stdout + stderr, says);
      assert.equal(child.exitCode, code, stdout + stderr);
      const page = readFileSync(path.join(REPOSITORY, 'docs', `${stated[0]}.md`), 'utf8');
      assert.ok(
        page.replaceAll('\n', ' ').includes(stated[1]),
        `${stated[0]}.md does not say "${stated[1]}"`,
      );
    });
});
