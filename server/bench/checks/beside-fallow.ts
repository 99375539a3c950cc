import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { installPeer } from '../install';
import { percentile } from '../types/timing';
import { edit, git, runCheck, runNode, settle } from './run';

const COLD_ROUNDS = 7;
const WARM_ROUNDS = 11;

/** In a clone. The two take turns, so that a slow minute of the machine slows both. */
export async function benchBesideFallow(repository: string, file: string, scratch: string): Promise<void> {
  const fallow = path.join(installPeer('fallow', ['fallow@3']), 'fallow', 'bin', 'fallow');
  const [root, temp] = [path.join(scratch, 'clone'), path.join(scratch, 'temp')];
  git(scratch, 'clone', '--quiet', repository, root);
  await settle(root);
  // Fallow keeps a part of its cache there.
  process.env.TMPDIR = temp;
  const original = readFileSync(path.join(root, file), 'utf8');
  let [edits, version] = [0, ''];
  const round = (isCold: boolean): [ours: number, theirs: number] => {
    for (const cache of isCold ? [temp, path.join(root, '.ts-oracle'), path.join(root, '.fallow')] : [])
      rmSync(cache, { recursive: true, force: true });
    mkdirSync(temp, { recursive: true });
    edit(path.join(root, file), original, edits++);
    const ours = runCheck(root).ms;
    const { ms, stdout, stderr } = runNode([fallow, 'audit', '--base', 'HEAD', '--format', 'json'], root);
    const audit: { version?: string; changed_files_count?: number } = JSON.parse(stdout || '{}');
    if (audit.changed_files_count !== 1)
      throw new Error(`fallow did not audit one file: ${stderr}${stdout.slice(0, 2000)}`);
    version = audit.version ?? '';
    return [ours, ms];
  };
  const row = (rounds: number, isCold: boolean): object => {
    const times = Array.from({ length: rounds }, () => round(isCold));
    const [ours = 0, theirs = 0] = [0, 1].map((tool) =>
      Math.round(
        percentile(
          times.map((pair) => pair[tool] ?? 0),
          0.5,
        ),
      ),
    );
    return {
      'ts-oracle check ms': ours,
      'fallow audit ms': theirs,
      ratio: Number((ours / theirs).toFixed(2)),
    };
  };
  const rows = { cold: row(COLD_ROUNDS, true), warm: row(WARM_ROUNDS, false) };
  const commit = git(root, 'rev-parse', '--short', 'HEAD').trim();
  console.log(`${file}, ${original.split('\n').length} lines, at ${commit}, beside fallow ${version}`);
  console.table(rows);
}
