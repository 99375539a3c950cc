// Logs that are only ever appended to, so that a kill in the middle of a write costs that one line at most.
import { open } from 'node:fs/promises';
import * as z from 'zod';
import { unwritable } from './state-folder';
import { readTextIfPresent } from '../text';
import { unlessThrown } from '../refusal';

export async function appendRecords(file: string, records: readonly object[]): Promise<void> {
  if (records.length === 0) return;
  try {
    const handle = await open(file, 'a+');
    try {
      const { size } = await handle.stat();
      const { bytesRead, buffer } = await handle.read(Buffer.alloc(1), 0, 1, Math.max(size - 1, 0));
      const afterTornLine = bytesRead > 0 && buffer.toString() !== '\n' ? '\n' : '';
      await handle.appendFile(
        afterTornLine + records.map((record) => `${JSON.stringify(record)}\n`).join(''),
      );
    } finally {
      await handle.close();
    }
  } catch (error) {
    throw unwritable(file, error);
  }
}

/** Lines that are damaged, or of a format that is not known, are passed over. */
export async function readRecords<Record>(file: string, schema: z.ZodType<Record>): Promise<Record[]> {
  const lines = ((await readTextIfPresent(file)) ?? '').split('\n');
  return lines.map((line) => parseAs(schema, line)).filter((record) => record !== undefined);
}

/** Whether a later release wrote the file, which must then not be replaced. */
export async function isOfLaterRelease(file: string): Promise<boolean> {
  return parseAs(z.object({ version: z.int().min(2) }), (await readTextIfPresent(file)) ?? '') !== undefined;
}

export function parseAs<Value>(schema: z.ZodType<Value>, text: string): Value | undefined {
  return unlessThrown(() => schema.parse(JSON.parse(text)));
}
