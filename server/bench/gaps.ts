// npm run bench -- PROJECT FILE[:FROM-TO]... [--fallow] [--unchanged] [--alone] [--verify]
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import {
  runFallow,
  runOracle,
  runStryker,
  verifyOracle,
  warmUpStryker,
  type Job,
  type Outcome,
} from './tools';

const LONG_RUN_MS = 15_000;

export async function benchGaps(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      fallow: { type: 'boolean' },
      unchanged: { type: 'boolean' },
      alone: { type: 'boolean' },
      verify: { type: 'boolean' },
    },
  });
  const [given, ...targets] = positionals;
  if (given === undefined || targets.length === 0)
    throw new Error('Name a project and what to mutate: npm run bench -- PROJECT FILE[:FROM-TO]...');
  if (Number.parseInt(process.versions.node) < 22)
    throw new Error('Stryker 10 needs Node 22. Run this on Node 22 or later.');
  const project = path.resolve(process.env.INIT_CWD ?? '.', given);
  const job = { project, targets, scratch: mkdtempSync(path.join(tmpdir(), 'ts-oracle-bench-')) };
  console.log(
    `${path.basename(project)} ${targets.join(' ')}; Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}`,
  );
  try {
    // Untimed, so that neither pays for reading the project into the system's file cache.
    const hasStryker = !values.alone && (await strykerStarts(job));
    if (values.verify) console.log(verifyOracle(job));
    else if (values.alone) await runOracle(job);
    const ours = await medianOfOurs(job);
    report(ours, [
      ...(hasStryker ? [await runStryker(job)] : []),
      ...(values.fallow ? [await runFallow(job)] : []),
    ]);
    if (!values.unchanged) return;
    console.log('Again, with nothing changed:');
    const repeat = { ...job, isRepeat: true };
    report(await medianOfOurs(repeat), [await runStryker(repeat)]);
  } finally {
    rmSync(job.scratch, { recursive: true });
  }
}

function strykerStarts(job: Job): Promise<boolean> {
  return warmUpStryker(job).then(
    () => true,
    (error: Error) => {
      console.log(`Stryker does not run here. ${error.message}`);
      return false;
    },
  );
}

/** A run of seconds is at the mercy of the machine, which a longer run evens out. */
async function medianOfOurs(job: Job): Promise<Outcome> {
  const first = await runOracle(job);
  if (first.wallMs > LONG_RUN_MS) return first;
  const three = [first, await runOracle(job), await runOracle(job)] as const;
  console.log(`Ours is the median of ${three.map(({ wallMs }) => (wallMs / 1000).toFixed(2)).join(', ')} s.`);
  return three.toSorted((a, b) => a.wallMs - b.wallMs)[1] ?? three[0];
}

function report(ours: Outcome, peers: Outcome[]): void {
  console.table(Object.fromEntries([ours, ...peers].map((outcome) => [outcome.tool, row(outcome)])));
  for (const theirs of peers) {
    const ratio = (cost: 'wallMs' | 'cpuMs'): string =>
      (theirs[cost] / theirs.judged / (ours[cost] / ours.judged)).toFixed(1);
    const share = Math.round((100 * ours.mutants) / theirs.mutants);
    console.log(
      `Beside ${theirs.tool}, per judged mutant: ${ratio('wallMs')}x in wall time, ${ratio('cpuMs')}x in CPU time. ${share}% as many mutants.`,
    );
  }
}

function row({
  mutants,
  judged,
  pending,
  firstGapMs,
  wallMs,
  cpuMs,
  peakBytes,
  peakProcessBytes,
}: Outcome): object {
  return {
    mutants,
    judged,
    pending,
    'first lens s': firstGapMs ? Math.round(firstGapMs / 100) / 10 : '',
    'wall s': Math.round(wallMs / 100) / 10,
    'wall ms/mutant': Math.round(wallMs / judged),
    'CPU ms/mutant': Math.round(cpuMs / judged),
    'peak MB': Math.round(peakBytes / 1e6),
    'peak MB/mutant': Math.round(peakBytes / 1e5 / judged) / 10,
    'largest process MB': Math.round(peakProcessBytes / 1e6),
  };
}
