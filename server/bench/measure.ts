import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpus } from 'node:os';
import { promisify } from 'node:util';

export interface Cost {
  wallMs: number;
  /** When it first showed a gap, as our command line prints one. */
  firstGapMs?: number;
  cpuMs: number;
  /** The resident memory of all its processes together, and of the largest one. */
  peakBytes: number;
  peakProcessBytes: number;
}

const SAMPLE_MS = 400;

/** Runs a Node script. CPU time is the whole machine's, which catches short-lived children: keep it idle. */
export async function measure(args: string[], cwd: string): Promise<Cost> {
  const peaks = { peakBytes: 0, peakProcessBytes: 0 };
  const [wall, cpu] = [performance.now(), busyMs()];
  const child = spawn(process.execPath, args, { cwd, stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += String(text)));
  let firstGapMs: number | undefined;
  child.stderr.on('data', () => {
    if (firstGapMs === undefined && /^\S+:\d+ .* · /m.test(output)) firstGapMs = performance.now() - wall;
  });
  const sample = async (): Promise<void> => {
    const sizes = await residentBytesBelow(child.pid ?? 0);
    peaks.peakBytes = Math.max(
      peaks.peakBytes,
      sizes.reduce((sum, size) => sum + size, 0),
    );
    peaks.peakProcessBytes = Math.max(peaks.peakProcessBytes, ...sizes);
  };
  const sampler = setInterval(() => void sample(), SAMPLE_MS);
  const [code] = await once(child, 'exit');
  clearInterval(sampler);
  if (code !== 0) throw new Error(`${args[0]} exited with ${code}:\n${output.slice(-4000)}`);
  return { wallMs: performance.now() - wall, firstGapMs, cpuMs: busyMs() - cpu, ...peaks };
}

function busyMs(): number {
  return cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys, 0);
}

export async function residentBytesBelow(root: number): Promise<number[]> {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'pid=,ppid=,rss=']);
  const rows = stdout.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  const below = (pid: number | undefined): number[] =>
    rows.flatMap(([id, parent, kilobytes = 0]) =>
      id === pid ? [kilobytes * 1024] : parent === pid ? below(id) : [],
    );
  return below(root);
}
