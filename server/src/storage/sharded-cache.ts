import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { Refusal, unlessThrown } from '../refusal';
import { digest } from '../text';
import { getOrAdd } from '../get-or-add';
import { openStateFolder, STATE_FOLDER, writeAtomically } from './state-folder';

const FORMAT = 'ts-oracle cache 1';
const SHARDS = 64;

interface CacheLimits {
  entries: number;
  bytes: number;
}

interface Slot<Value> {
  json: string;
  value?: Value;
}

/**
 * JSON values by key, in memory and in a folder under `.ts-oracle/`. A new value rewrites one file of 64, and a
 * damaged file is a miss. Of two processes that write at once, one may lose its entries, which costs only time.
 */
export class ShardedCache<Value> {
  /** Each shard is ordered with the least recently used entry first. */
  private readonly shards = new Map<number, Map<string, Slot<Value>>>();
  private readonly unsaved = new Set<number>();

  /** Without a root, nothing is read or written. What was stored under another `version` is a miss. */
  constructor(
    private readonly root: string | undefined,
    private readonly name: string,
    private readonly version: string,
  ) {}

  /** A key starts with two hexadecimal digits, and holds no tab or line break. */
  get(key: string): Value | undefined {
    const shard = this.shard(numberOf(key));
    const slot = shard.get(key);
    if (!slot) return undefined;
    shard.delete(key);
    shard.set(key, slot);
    return (slot.value ??= JSON.parse(slot.json));
  }

  set(key: string, value: Value): void {
    this.shard(numberOf(key)).set(key, { json: JSON.stringify(value), value });
    this.unsaved.add(numberOf(key));
  }

  /** Drops the least recently used entries. */
  trim({ entries, bytes }: CacheLimits): void {
    for (const number of this.unsaved) {
      const shard = this.shard(number);
      const sizeOf = ([key, { json }]: [string, Slot<Value>]): number =>
        key.length + Buffer.byteLength(json) + 2;
      let size = [...shard].reduce((sum, entry) => sum + sizeOf(entry), 0);
      for (const entry of shard) {
        if (shard.size <= entries / SHARDS && size <= bytes / SHARDS) break;
        size -= sizeOf(entry);
        shard.delete(entry[0]);
      }
    }
  }

  /** A folder that cannot be written is no error: the next run is only slower. */
  async save(): Promise<void> {
    if (this.root === undefined || this.unsaved.size === 0) return;
    const numbers = [...this.unsaved];
    this.unsaved.clear();
    try {
      const folder = await openStateFolder(this.root, this.name);
      for (const number of numbers) {
        const body = Array.from(this.shard(number), ([key, { json }]) => `${key}\t${json}\n`).join('');
        await writeAtomically(path.join(folder, String(number)), `${this.headerOf(body)}\n${body}`, {
          fsync: false,
        });
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  }

  private headerOf(body: string | Buffer): string {
    return `${FORMAT} ${this.version} ${digest(body)}`;
  }

  private shard(number: number): Map<string, Slot<Value>> {
    return getOrAdd(this.shards, number, () => new Map(this.stored(number)));
  }

  private stored(number: number): [string, Slot<Value>][] {
    if (this.root === undefined) return [];
    const file = path.join(this.root, STATE_FOLDER, this.name, String(number));
    const bytes = existsSync(file) && unlessThrown(() => readFileSync(file));
    if (!bytes) return [];
    const end = bytes.indexOf('\n');
    const body = bytes.subarray(end + 1);
    if (bytes.toString('utf8', 0, end) !== this.headerOf(body)) return [];
    return body
      .toString()
      .split('\n')
      .slice(0, -1)
      .map((line) => {
        const tab = line.indexOf('\t');
        return [line.slice(0, tab), { json: line.slice(tab + 1) }];
      });
  }
}

function numberOf(key: string): number {
  return (Number.parseInt(key.slice(0, 2), 16) || 0) % SHARDS;
}
