// The files of .ts-oracle/health.
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { codeOf } from '../refusal';
import { openStateFolder, parseAs, STATE_FOLDER, whileLocked, writeAtomically } from '../storage';

const FOLDER = 'health';

export function healthPath(root: string, name: string): string {
  return path.join(root, STATE_FOLDER, FOLDER, name);
}

/** Like `healthPath`, but creates the parent folder. */
export async function writablePath(root: string, name: string): Promise<string> {
  await openStateFolder(root, path.join(FOLDER, path.dirname(name)));
  return healthPath(root, name);
}

/** Locks the whole folder. Hold the lock for a read and a write, never while an action runs. */
export async function exclusively<Result>(root: string, work: () => Promise<Result>): Promise<Result> {
  return whileLocked(await writablePath(root, 'state'), work);
}

export async function readStored<Value>(
  root: string,
  name: string,
  schema: z.ZodType<Value>,
): Promise<{ value: Value } | { value?: undefined; state: 'missing' | 'damaged' }> {
  try {
    const text = await readFile(healthPath(root, name), 'utf8');
    return parseAs(z.object({ version: z.literal(1), value: schema }), text) ?? { state: 'damaged' };
  } catch (error) {
    return { state: codeOf(error) === 'ENOENT' ? 'missing' : 'damaged' };
  }
}

export async function store(root: string, name: string, value: unknown): Promise<void> {
  await writeAtomically(await writablePath(root, name), `${JSON.stringify({ version: 1, value })}\n`);
}
