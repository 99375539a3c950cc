// Logs failed commands. A log that cannot be written never makes a command fail.
import { rename, stat } from 'node:fs/promises';
import path from 'node:path';
import { inspect } from 'node:util';
import * as z from 'zod';
import { appendRecords, readRecords } from './json-lines';
import { messageOf, Refusal } from '../refusal';
import { openStateFolder, STATE_FOLDER } from './state-folder';

const FOLDER = 'logs';
const OUTCOMES = 'outcomes.jsonl';
/** A log larger than this is rotated. */
const MOST_BYTES = 2 ** 20;

const outcomeSchema = z.object({
  version: z.literal(1),
  time: z.iso.datetime(),
  command: z.string(),
  status: z.enum(['refused', 'crashed', 'done']),
  cause: z.string().default(''),
  fix: z.string().optional(),
});

export type LoggedFailure = z.infer<typeof outcomeSchema>;

/** For an internal error, it returns the path of the log that has the details. */
export async function recordFailure(
  root: string,
  command: string,
  error: unknown,
): Promise<string | undefined> {
  if (error instanceof Refusal) {
    await append(root, OUTCOMES, { command, status: 'refused', cause: error.message, fix: error.fix });
    return undefined;
  }
  await append(root, OUTCOMES, { command, status: 'crashed', cause: messageOf(error).split('\n')[0] });
  return recordCrash(root, error);
}

/** Logs only the details, so no health review counts the failure. */
export function recordCrash(root: string, error: unknown): Promise<string | undefined> {
  return append(root, 'errors.jsonl', { error: inspect(error) });
}

/** Writes only if the command's last run failed. */
export async function recordSuccess(root: string, command: string): Promise<void> {
  const failures = await standingFailures(root);
  if (failures.some((failure) => failure.command === command))
    await append(root, OUTCOMES, { command, status: 'done' });
}

/** The failures of each command since its last success, oldest first. */
export async function standingFailures(root: string): Promise<LoggedFailure[]> {
  const outcomes = await readRecords(path.join(root, STATE_FOLDER, FOLDER, OUTCOMES), outcomeSchema);
  const lastDone = new Map(
    outcomes.flatMap(({ command, status }, at) => (status === 'done' ? [[command, at]] : [])),
  );
  return outcomes.filter(({ command }, at) => at > (lastDone.get(command) ?? -1));
}

async function append(root: string, name: string, record: object): Promise<string | undefined> {
  try {
    const file = path.join(await openStateFolder(root, FOLDER), name);
    const { size } = await stat(file).catch(() => ({ size: 0 }));
    if (size > MOST_BYTES) await rename(file, `${file}.old`);
    await appendRecords(file, [{ version: 1, time: new Date().toISOString(), ...record }]);
    return file;
  } catch {
    return undefined;
  }
}
