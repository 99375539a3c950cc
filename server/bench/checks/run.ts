import { execFileSync, spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CheckResult } from '../../src/checks';

const CLI = path.join(__dirname, '..', '..', '..', 'dist', 'cli.js');
const SAY_PEAK = "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";

export function git(cwd: string, ...args: string[]): string {
  const identity = ['-c', 'user.name=bench', '-c', 'user.email=bench@example.invalid'];
  return execFileSync('git', [...identity, ...args], { cwd, encoding: 'utf8', maxBuffer: Infinity });
}

export function commitAll(root: string): void {
  git(root, 'init', '--quiet');
  git(root, 'add', '.');
  git(root, '-c', 'gc.auto=0', 'commit', '--quiet', '--no-gpg-sign', '-m', 'Generated');
}

/** Git does not trust its index for files that were written in the same second as it, which is no usual state. */
export async function settle(root: string): Promise<void> {
  await sleep(1100);
  git(root, 'update-index', '--refresh');
}

/** An edit that no earlier round made, so that no tool has it in its cache. It adds one `any`. */
export function edit(file: string, original: string, round: number): void {
  writeFileSync(file, `${original}\nconst benchEdit${round}: any = ${round};\n`);
}

export function runNode(args: string[], cwd: string): { ms: number; stdout: string; stderr: string } {
  const start = performance.now();
  const { stdout, stderr } = spawnSync(process.execPath, args, {
    cwd,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  return { ms: performance.now() - start, stdout, stderr };
}

/** Throws unless the answer is that one finding of the rule was introduced. */
export function runCheck(
  root: string,
  { withPeak = false, rule = 'unsafe/any' } = {},
): { ms: number; megabytes: number } {
  const { ms, stdout, stderr } = runNode(
    [...(withPeak ? ['--import', SAY_PEAK] : []), CLI, 'check', '--json'],
    root,
  );
  const { findings = [] }: Partial<CheckResult> = JSON.parse(stdout);
  if (findings.filter((one) => one.rule === rule).length !== 1)
    throw new Error(`A wrong answer: ${stdout.slice(0, 2000)}`);
  return { ms, megabytes: Math.round(Number(stderr.trim().split('\n').at(-1)) / 1024) };
}
