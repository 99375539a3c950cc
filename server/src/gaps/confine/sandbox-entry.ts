// The first Node process inside a sandbox.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import type { SandboxJob } from './sandbox';

/** The sandbox's network is its own, so these count only its attempts. */
function failedConnections(): number {
  const rows = readFileSync('/proc/net/snmp', 'utf8')
    .split('\n')
    .map((row) => row.split(' '));
  // A row of names is followed by a row of their values.
  const counts = ['OutNoRoutes', 'AttemptFails', 'NoPorts'].map((name) => {
    const at = rows.findIndex((row) => row.includes(name));
    return Number(rows[at + 1]?.[rows[at]?.indexOf(name) ?? 0]);
  });
  const six = existsSync('/proc/net/snmp6') ? readFileSync('/proc/net/snmp6', 'utf8') : '';
  return counts.reduce((sum, count) => sum + count, Number(/Ip6OutNoRoutes\s+(\d+)/.exec(six)?.[1] ?? 0));
}

const { files, args, countFile }: SandboxJob = JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8'));
for (const [file, text] of Object.entries(files)) writeFileSync(file, text);
const { status, signal } = spawnSync(process.execPath, args, { stdio: 'inherit' });
writeFileSync(countFile, String(failedConnections()));
process.exit(status ?? 128 + constants.signals[signal ?? 'SIGKILL']);
