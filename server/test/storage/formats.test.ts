import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { gunzipSync, gzipSync } from 'node:zlib';
import * as z from 'zod';
import { REPORT_FILES, reportPaths } from '../../src/gaps';
import { cachePath, readCache } from '../../src/gaps/cache/cache-file';
import { readBaselines } from '../../src/health/signals/baseline';
import { floorsSchema } from '../../src/health/signals/floors';
import { readStored } from '../../src/health/folder';
import { readItems, readQueue } from '../../src/health/queue/journals';
import { holderSchema } from '../../src/health/lease';
import { MEASURED } from '../../src/health/signals/model';
import { readVerdicts } from '../../src/health/verdict-log';
import { Ledger } from '../../src/query';
import { loadConfig } from '../../src/config';
import { ShardedCache, standingFailures } from '../../src/storage';
import { REPOSITORY, type Project } from '../support/project';
import { QUERY, SAMPLE, sampleProject } from './sample';

const ANSWER = '67fab63bcefb19ac43f4eb77';
const ANSWER_FILE = `ledger/answers/67/${ANSWER}.json`;
const STATE = path.join(SAMPLE, 'state');

const signal = async <Value>(root: string, name: string, value: z.ZodType<Value>) =>
  (await readStored(root, `signals/${name}.json`, z.object({ value }))).value?.value;

/** Each file with the product's own reader, and something that it must find. A miss is undefined. */
const FORMATS: [file: string, read: (root: string) => unknown, found: unknown][] = [
  [
    'gaps/results.json',
    async (root) =>
      (await REPORT_FILES.loadResults(reportPaths(root)))?.files['src/age.js'].mutants.map(
        ({ status }) => status,
      ),
    ['Killed', 'Survived', 'Killed'],
  ],
  [
    'cache/verdicts-e3b0c44298fc1c14.gz',
    async (root) => (await readCache(cachePath(root, root), 'a20358ae4c8207ab'))?.suite.testFiles,
    ['test/age.test.js'],
  ],
  [
    'cache/checks/summaries/60',
    (root) =>
      new ShardedCache<{ bytes: number }>(root, 'cache/checks/summaries', '9bd4160d820b8005').get(
        'bc88af957fa5e836924366554446e245568baf13 js',
      )?.bytes,
    43,
  ],
  [ANSWER_FILE, async (root) => (await new Ledger(root).list({ pinned: true })).answers[0]?.query, QUERY],
  [
    'logs/outcomes.jsonl',
    async (root) => (await standingFailures(root)).find(({ status }) => status === 'crashed')?.command,
    'gaps',
  ],
  ['health/log/2026-12-26.jsonl', async (root) => (await readVerdicts(root))[2]?.verdict, 'attention'],
  ['health/queue.jsonl', async (root) => (await readQueue(root)).all[2]?.status, 'done'],
  [
    'health/items.jsonl',
    async (root) => (await readItems(root)).all[0]?.resolvedAt,
    '2026-12-26T20:19:26.250Z',
  ],
  [
    'health/floors.json',
    async (root) => (await readStored(root, 'floors.json', floorsSchema)).value?.ignores,
    { least: 0 },
  ],
  [
    'health/ticker.json',
    async (root) => (await readStored(root, 'ticker.json', holderSchema)).value?.host,
    'sample',
  ],
  ['health/signals/baseline.json', async (root) => (await readBaselines(root)).value, [{ folder: '' }]],
  ['health/signals/types.json', async (root) => (await signal(root, 'types', MEASURED.types))?.files, 0],
  ['health/signals/doctor.json', async (root) => (await signal(root, 'doctor', MEASURED.doctor))?.drift, []],
  [
    'health/signals/checks.json',
    async (root) => (await signal(root, 'checks', MEASURED.checks))?.importers,
    [['src/age.js', 1]],
  ],
];

function sampleFiles() {
  const entries = readdirSync(STATE, { recursive: true, withFileTypes: true }).filter((one) => one.isFile());
  return entries.map((one) =>
    path.relative(STATE, path.join(one.parentPath, one.name)).replaceAll('\\', '/'),
  );
}

function ofLaterRelease(file: string) {
  const bytes = readFileSync(path.join(STATE, file));
  if (file.endsWith('.gz')) return gzipSync(serialize({ ...deserialize(gunzipSync(bytes)), format: 2 }));
  return bytes.toString().replace(/("version":|"format":|^ts-oracle cache )1\b/gm, (_, name) => `${name}2`);
}

describe('the stored formats of version 1', () => {
  let project: Project;
  const stored = (file: string) => project.path(`.ts-oracle/${file}`);
  const succeed = async (...args: string[]) => {
    const { code, stdout, stderr } = await project.run(...args, '--json');
    assert.equal(code, 0, stderr);
    return JSON.parse(stdout);
  };
  beforeEach(() => {
    project = sampleProject();
    cpSync(STATE, stored(''), { recursive: true });
    cpSync(path.join(SAMPLE, 'config.json'), project.path('ts-oracle.json'));
  });

  for (const [file, read, found] of FORMATS)
    it(`${file} is read, and is a miss when cut short or of a later release`, async () => {
      assert.deepEqual(await read(project.root), found);
      const bytes = readFileSync(stored(file));
      for (const content of ['', bytes.subarray(0, bytes.length >> 1), ofLaterRelease(file)]) {
        writeFileSync(stored(file), content);
        assert.equal(await read(project.root), undefined);
      }
    });

  it('a log keeps the lines before the one that was cut', async () => {
    writeFileSync(stored('health/queue.jsonl'), project.read('.ts-oracle/health/queue.jsonl').slice(0, -9));
    const { all } = await readQueue(project.root);
    assert.deepEqual(
      all.map(({ status }) => status),
      ['closed', 'closed', 'interrupted'],
    );
  });

  it('the config is read, and one of a later release is refused', async () => {
    assert.equal((await loadConfig(project.root)).ledger?.schemas?.[0].name, 'size');
    project.write({ 'ts-oracle.json': '{ "version": 2 }' });
    await assert.rejects(loadConfig(project.root), /ts-oracle\.json:1:.*later release/);
  });

  it('shards are joined into the results of one run, and one of a later release is refused', async () => {
    const shards = [1, 2].map((index) => path.join(SAMPLE, `shard-${index}.json`));
    await succeed('merge', ...shards, '--out', 'out');
    assert.deepEqual(project.stored('out'), project.stored());
    project.write({ 'later.json': ofLaterRelease('../shard-2.json') });
    const { code, stderr } = await project.run('merge', shards[0], 'later.json');
    assert.equal(code, 2);
    assert.match(stderr, /later\.json .*later release/);
  });

  it('an answer is replayed as it was written', async () => {
    const { answer } = JSON.parse(readFileSync(stored(ANSWER_FILE), 'utf8'));
    assert.deepEqual(await succeed('ledger', 'show', ANSWER), answer);
  });

  it('commands work beside the files of a later release, and keep what cannot be made again', async () => {
    const files = sampleFiles();
    for (const file of files) writeFileSync(stored(file), ofLaterRelease(file));
    assert.equal((await succeed('ask', QUERY)).object.lines, 1);
    await succeed('gaps', '--workers', '1');
    assert.equal((await succeed('health', 'review')).gaps[0].id, 'surviving-mutants');
    for (const file of files.filter((name) => /\.jsonl$|floors|^ledger\/(?:answers|pins)/.test(name)))
      assert.ok(readFileSync(stored(file), 'utf8').startsWith(String(ofLaterRelease(file))), file);
  });

  it('each file of the sample is in the manual, and names no temp or home folder', () => {
    const [, page] = readFileSync(path.join(REPOSITORY, 'docs/reference.md'), 'utf8').split(
      '## Stored files',
    );
    // A word in capitals stands for any name.
    const patterns = Array.from(
      page.matchAll(/`([a-z]+\/[^`]+)`/g),
      ([, name]) => new RegExp(`^${name.replace(/[A-Z]+/g, '[^/]+')}$`),
    );
    for (const file of sampleFiles()) {
      assert.ok(
        patterns.some((pattern) => pattern.test(file)),
        file,
      );
      const bytes = readFileSync(path.join(STATE, file));
      assert.doesNotMatch(
        String(file.endsWith('.gz') ? gunzipSync(bytes) : bytes),
        /\/(?:tmp|home|Users|var)\//,
        file,
      );
    }
  });
});
