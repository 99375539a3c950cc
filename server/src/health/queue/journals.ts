// Append-only storage of the queue and the tracked items. The last line with an id is that record's current state.
import * as z from 'zod';
import { ENTRY_STATUSES } from '../../../../shared/health';
import { appendRecords, readRecords } from '../../storage';
import { healthPath, writablePath } from '../folder';
import type { Item } from './items';
import { leaseHolder } from '../lease';
import type { Entry } from './entries';

const inKnownFormat: z.ZodType = z.looseObject({ version: z.literal(1) });

const entrySchema: z.ZodType<Entry> = z.object({
  // Restricted because the id becomes part of a file name.
  id: z.string().regex(/^[\da-f]+$/),
  kind: z.string(),
  gap: z.string(),
  summary: z.string(),
  evidence: z.string(),
  status: z.enum(ENTRY_STATUSES),
  queuedAt: z.iso.datetime(),
  endedAt: z.iso.datetime().optional(),
  outcome: z.string().optional(),
  file: z.string().optional(),
  lapsed: z.boolean().optional(),
});

const itemSchema: z.ZodType<Item> = z.object({
  id: z.string(),
  gap: z.string(),
  detail: z.string(),
  firstSeen: z.iso.datetime(),
  resolvedAt: z.iso.datetime().optional(),
  foldedInto: z.string().optional(),
});

/** Changes stay in memory until `save`, which needs the lock that was held for the read. */
class Journal<Record extends { id: string }> {
  private readonly unsaved: Record[] = [];

  private constructor(
    private readonly root: string,
    private readonly name: string,
    private readonly byId: Map<string, Record>,
  ) {}

  static async read<Record extends { id: string }>(
    root: string,
    name: string,
    schema: z.ZodType<Record>,
  ): Promise<Journal<Record>> {
    const records = await readRecords(healthPath(root, name), inKnownFormat.pipe(schema));
    return new Journal(root, name, new Map(records.map((record) => [record.id, record])));
  }

  /** Oldest first. */
  get all(): Record[] {
    return [...this.byId.values()];
  }

  update(changed: Record[]): void {
    for (const record of changed) this.byId.set(record.id, record);
    this.unsaved.push(...changed);
  }

  async save(): Promise<void> {
    const lines = this.unsaved.splice(0).map((record) => ({ version: 1, ...record }));
    await appendRecords(await writablePath(this.root, this.name), lines);
  }
}

export function leaseFileOf({ id }: Entry): string {
  return `running/${id}.json`;
}

/** An entry whose process is gone reads as interrupted. */
export async function readQueue(root: string): Promise<Journal<Entry>> {
  const queue = await Journal.read(root, 'queue.jsonl', entrySchema);
  for (const entry of queue.all.filter(({ status }) => status === 'running'))
    if (!(await leaseHolder(root, leaseFileOf(entry))))
      queue.update([
        { ...entry, status: 'interrupted', outcome: 'Its process ended before the action finished.' },
      ]);
  return queue;
}

export function readItems(root: string): Promise<Journal<Item>> {
  return Journal.read(root, 'items.jsonl', itemSchema);
}
