import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** What git prints. It is kept from starting a watcher, fetching, or refreshing the index. Rejects if git fails. */
export async function git(cwd: string, ...args: string[]): Promise<string> {
  const env = { ...process.env, GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1' };
  const options = { cwd, env, encoding: 'buffer', maxBuffer: Infinity } as const;
  const { stdout } = await promisify(execFile)('git', ['-c', 'core.fsmonitor=false', ...args], options);
  return new TextDecoder().decode(stdout);
}
