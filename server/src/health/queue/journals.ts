// Append-only storage of the queue and the tracked items. The last line with an id is that record's current state.
import * as z from 'zod';
import { queueEntrySchema, trackedItemSchema } from '../../../../shared/health';
import { appendRecords, readRecords } from '../../storage';
import { healthPath, writablePath } from '../folder';
import type { Item } from './items';
import { leaseHolder } from '../lease';
import type { Entry } from './entries';

const inKnownFormat: z.ZodType = z.looseObject({ version: z.literal(1) });

const entrySchema = queueEntrySchema.extend({ lapsed: z.boolean().optional() });
const itemSchema = trackedItemSchema.extend({ foldedInto: z.string().optional() });

/** Changes stay in memory until `save`, which needs the lock that was held for the read. */
interface Journal<Record> {
  /** Oldest first. */
  readonly all: Record[];
  update(changed: Record[]): void;
  save(): Promise<void>;
}

async function readJournal<Record extends { id: string }>(
  root: string,
  name: string,
  schema: z.ZodType<Record>,
): Promise<Journal<Record>> {
  const records = await readRecords(healthPath(root, name), inKnownFormat.pipe(schema));
  const byId = new Map(records.map((record) => [record.id, record]));
  const unsaved: object[] = [];
  return {
    get all() {
      return [...byId.values()];
    },
    update(changed) {
      for (const record of changed) byId.set(record.id, record);
      unsaved.push(...changed.map((record) => ({ version: 1, ...record })));
    },
    save: async () => appendRecords(await writablePath(root, name), unsaved.splice(0)),
  };
}

export function leaseFileOf({ id }: Entry): string {
  return `running/${id}.json`;
}

/** An entry whose process is gone reads as interrupted. */
export async function readQueue(root: string): Promise<Journal<Entry>> {
  const queue = await readJournal(root, 'queue.jsonl', entrySchema);
  for (const entry of queue.all.filter(({ status }) => status === 'running'))
    if (!(await leaseHolder(root, leaseFileOf(entry))))
      queue.update([
        { ...entry, status: 'interrupted', outcome: 'Its process ended before the action finished.' },
      ]);
  return queue;
}

export function readItems(root: string): Promise<Journal<Item>> {
  return readJournal(root, 'items.jsonl', itemSchema);
}
