// Starts `bun test` from Node, with the probe loaded before any code of the project.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { BARE_VARIABLE, SOCKET_VARIABLE } from '../../../probe/core/protocol';
import { CALL_VARIABLE, TASK_VARIABLE, type BunCall, type ProbeTask } from '../messages';
import { readJunit, type TestCase } from './junit';

export interface BunRun {
  /** Null after a signal. */
  code: number | null;
  cases: TestCase[];
  /** The end of what it printed. */
  output: string;
  /** What the probe wrote for its task. */
  answer?: string;
}

const PROBE = path.join(__dirname, 'bun-probe.js');
const KEPT_OUTPUT = 16_000;

export async function startBun(call: BunCall, args: string[], task?: ProbeTask): Promise<BunRun> {
  const named = (ending: string): string => path.join(call.scratch, `bun-${process.pid}.${ending}`);
  const [report, taskFile, out] = [named('xml'), named('task'), named('out')];
  for (const file of [report, out]) rmSync(file, { force: true });
  if (task) writeFileSync(taskFile, JSON.stringify({ ...task, out }));
  const isBare = call.fresh?.isBare ?? false;
  const env = {
    ...process.env,
    [TASK_VARIABLE]: task && taskFile,
    [BARE_VARIABLE]: isBare ? '1' : undefined,
    [CALL_VARIABLE]: undefined,
    [SOCKET_VARIABLE]: undefined,
    // Otherwise each large mutant would stay in the user's cache.
    BUN_RUNTIME_TRANSPILER_CACHE_PATH: path.join(call.scratch, 'bun-cache'),
  };
  const probe = isBare ? [] : [...configWithProbe(named('toml')), '--preload', PROBE];
  const ours = ['--reporter=junit', `--reporter-outfile=${report}`];
  const child = spawn(call.program, ['test', ...probe, ...call.flags, ...ours, ...args], {
    env,
    windowsHide: true,
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding('utf8').on('data', (text: string) => (output = (output + text).slice(-KEPT_OUTPUT)));
  child.stdin.end();
  const [code] = await once(child, 'exit');
  const [xml, answer] = [report, out].map((file) =>
    existsSync(file) ? readFileSync(file, 'utf8') : undefined,
  );
  return { code, cases: xml ? readJunit(xml) : [], output, answer };
}

/** Bun loads the preloads of its config before those of its command line, and fails a run on the config's thresholds. */
function configWithProbe(copy: string): string[] {
  if (!existsSync('bunfig.toml')) return [];
  const text = readFileSync('bunfig.toml', 'utf8')
    .replace(/^(\s*(?:test\.)?preload\s*=\s*)(\[|"[^"]*"|'[^']*')/gm, (_, key: string, value: string) =>
      value === '[' ? `${key}[${JSON.stringify(PROBE)}, ` : `${key}[${JSON.stringify(PROBE)}, ${value}]`,
    )
    .replace(/^(\s*(?:test\.)?(?:coverage|randomize)\s*=\s*)true/gm, '$1false');
  writeFileSync(copy, text);
  return [`--config=${copy}`];
}
