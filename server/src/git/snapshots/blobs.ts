import { git, startGit } from '../git';
import { contentOf, MOST_BYTES, TOO_LARGE, type Content } from './content';

type Take = (id: string, bytes: Buffer | 'too large' | 'missing') => void;

const MISSING: Content = {
  problem: 'Its content is not in this clone. Fetch it, or clone without --filter.',
  isLasting: false,
};

/** Reads blobs as git stores them, through no filter. */
export function readBlobs(
  repository: string,
  ids: readonly string[],
  take: (id: string, content: Content) => void,
): Promise<void> {
  return read(repository, ids, MOST_BYTES, (id, bytes) =>
    take(id, bytes === 'missing' ? MISSING : bytes === 'too large' ? TOO_LARGE : contentOf(bytes)),
  );
}

/** Of any size and kind. Those that this clone lacks are left out. */
export async function readBlobBytes(
  repository: string | undefined,
  ids: readonly string[],
  take: (id: string, bytes: Buffer) => void,
): Promise<void> {
  if (repository !== undefined)
    await read(repository, ids, Infinity, (id, bytes) => typeof bytes !== 'string' && take(id, bytes));
}

async function read(
  repository: string,
  ids: readonly string[],
  mostBytes: number,
  take: Take,
): Promise<void> {
  const left = new Set(ids);
  const takeOnce: Take = (id, bytes) => {
    if (left.delete(id)) take(id, bytes);
  };
  await stream(repository, ids, new BatchReader(mostBytes, takeOnce));
  if (left.size === 0) return;
  // In a partial clone git stops at the first blob that it would have to fetch, so ask again for the present ones.
  const all = ['cat-file', '--batch-all-objects', '--unordered', '--batch-check=%(objectname)'];
  const present = (await git(repository, ...all).catch(() => '')).split('\n').filter((id) => left.has(id));
  await stream(repository, present, new BatchReader(mostBytes, takeOnce));
  for (const id of left) take(id, 'missing');
}

async function stream(repository: string, ids: readonly string[], reader: BatchReader): Promise<void> {
  const child = startGit(repository, 'cat-file', '--batch', '--buffer');
  // What git has not answered by the time it ends counts as missing.
  child.on('error', () => undefined);
  child.stdin.on('error', () => undefined).end(ids.map((id) => `${id}\n`).join(''));
  for await (const chunk of child.stdout) reader.push(chunk);
}

/** Splits the output of `cat-file --batch`: a line `ID blob SIZE`, that many bytes, and a line break. */
class BatchReader {
  private header = '';
  private blob?: { id: string; size: number; toCome: number; parts: Buffer[] };

  constructor(
    private readonly mostBytes: number,
    private readonly take: Take,
  ) {}

  push(chunk: Buffer): void {
    for (let rest = chunk; rest.length > 0;) rest = rest.subarray(this.consume(rest));
  }

  /** Returns how many bytes it has used. */
  private consume(bytes: Buffer): number {
    const { blob } = this;
    if (!blob) return this.consumeHeader(bytes);
    const part = bytes.subarray(0, blob.toCome);
    blob.toCome -= part.length;
    if (blob.size <= this.mostBytes) blob.parts.push(part);
    if (blob.toCome === 0) {
      this.blob = undefined;
      this.take(blob.id, blob.size > this.mostBytes ? 'too large' : Buffer.concat(blob.parts, blob.size));
    }
    return part.length;
  }

  private consumeHeader(bytes: Buffer): number {
    const end = bytes.indexOf('\n');
    this.header += bytes.toString('latin1', 0, end === -1 ? undefined : end);
    if (end === -1) return bytes.length;
    const [id = '', , size] = this.header.split(' ');
    this.header = '';
    if (size === undefined) this.take(id, 'missing');
    else this.blob = { id, size: Number(size), toCome: Number(size) + 1, parts: [] };
    return end + 1;
  }
}
