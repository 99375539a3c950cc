// npm run bench -- ledger
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { VERSIONS, type Draft } from '../src/query/envelope';
import { Ledger } from '../src/query/ledger/ledger';
import { ledgerPath, answerFile, withId } from '../src/query/ledger/records';
import { parseConfig } from '../src/config';

const ANSWERS = 100_000;
const SAMPLES = 1000;

/** Fills a ledger, and times what is done with it in one process. */
export async function benchLedger(): Promise<void> {
  const root = mkdtempSync(path.join(tmpdir(), 'ts-oracle-bench-'));
  try {
    const ids = Array.from({ length: ANSWERS }, (_, number) => plant(root, draftOf(number)));
    const ledger = new Ledger(root, parseConfig(''));
    const spread = (sample: number): number => (sample * 7919) % ANSWERS;
    console.table({
      'replay by id': await timesOf(SAMPLES, (sample) => ledger.show(ids[spread(sample)] ?? '')),
      'replay by query': await timesOf(SAMPLES, (sample) => ledger.recall(draftOf(spread(sample)), 'basis')),
      gc: await timesOf(1, () => ledger.gc()),
      commit: await timesOf(SAMPLES / 10, (sample) => ledger.commit(draftOf(ANSWERS + sample))),
    });
  } finally {
    rmSync(root, { recursive: true });
  }
}

function draftOf(number: number): Draft {
  const query = `src/module${number}.ts#total, types, now AS signature`;
  const object = { name: 'total', signature: 'function total(items: Item[], coupon?: Coupon): Cents' };
  const versions = { ...VERSIONS, schemaAdapter: 'signature@1' };
  return { query, address: query, projection: 'resolved', object, warnings: [], versions };
}

/** As a commit writes it, without the wait for the disk. */
function plant(root: string, draft: Draft): string {
  const answer = withId(draft, 1);
  const file = ledgerPath(root, answerFile(answer.id));
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(
    file,
    JSON.stringify({ version: 1, committedAt: new Date().toISOString(), basis: 'basis', answer }),
  );
  return answer.id;
}

async function timesOf(count: number, work: (sample: number) => Promise<unknown>): Promise<object> {
  const times: number[] = [];
  for (let sample = 0; sample < count; sample++) {
    const start = performance.now();
    if ((await work(sample)) === undefined) throw new Error('An answer was not found.');
    times.push(Math.round((performance.now() - start) * 100) / 100);
  }
  times.sort((a, b) => a - b);
  return { 'median ms': times[count >> 1], '99th percentile ms': times[Math.floor(count * 0.99)] };
}
