import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import type { ProgramCall, ProgramOutput } from '../../checks';
import { messageOf, Refusal } from '../../refusal';
import { killOnExit } from './kill-on-exit';

const MOST_MINUTES = 9;
const POLL_MS = 100;

/** Runs a program to its end, without a shell. All that it starts ends with it, or when `checkpoint` throws. */
export async function runProgram(
  { program, args, cwd, variables }: ProgramCall,
  checkpoint: () => void,
): Promise<ProgramOutput> {
  const name = path.basename(program);
  const isGroup = process.platform !== 'win32';
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1', ...variables };
  const child = spawn(program, args, {
    cwd,
    env,
    detached: isGroup,
    stdio: ['ignore', 'pipe', 'pipe'],
    windowsHide: true,
  });
  await once(child, 'spawn').catch((error: unknown) => {
    throw new Refusal(`${program} cannot be started: ${messageOf(error)}.`, 'Install it again.');
  });
  const watched = killOnExit(Number(child.pid) * (isGroup ? -1 : 1));
  const deadline = Date.now() + MOST_MINUTES * 60_000;
  let poll: NodeJS.Timeout | undefined;
  const stopped = new Promise<never>((_, reject) => {
    poll = setInterval(() => {
      Promise.resolve().then(checkpoint).catch(reject);
      if (Date.now() > deadline)
        reject(
          new Refusal(
            `${name} did not end within ${MOST_MINUTES} minutes.`,
            'Check again: what it has built is kept.',
          ),
        );
    }, POLL_MS);
  });
  // What it leaves running would hold its output open.
  child.once('exit', () => (isGroup ? watched.kill() : watched.release()));
  try {
    const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
    const [stdout, stderr, [code]] = await Promise.race([ended, stopped]);
    return { code, stdout, stderr };
  } finally {
    clearInterval(poll);
    watched.kill();
  }
}
