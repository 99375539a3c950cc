import { mkdtemp, realpath } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { removeScratch, taggedName, unwritable } from '../storage';
import { cleanUpAbandoned, scratchPrefix } from './confine/abandoned';

/** Makes a private temp folder, and cleans up after runs that were killed. */
export async function makeScratch(): Promise<string> {
  await cleanUpAbandoned();
  const folder = await mkdtemp(`${taggedName(scratchPrefix())}-`).catch((error: unknown) => {
    throw unwritable(tmpdir(), error);
  });
  return realpath(folder);
}

export async function withScratch<Result>(work: (scratch: string) => Promise<Result>): Promise<Result> {
  const scratch = await makeScratch();
  return work(scratch).finally(() => removeScratch(scratch));
}
