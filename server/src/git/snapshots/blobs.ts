import { git, startGit } from '../git';
import { contentOf, MOST_BYTES, TOO_LARGE, type Content } from './content';

type Take = (id: string, content: Content) => void;

const MISSING: Content = {
  problem: 'Its content is not in this clone. Fetch it, or clone without --filter.',
  isLasting: false,
};

/** Reads blobs as git stores them, through no filter. */
export async function readBlobs(repository: string, ids: readonly string[], take: Take): Promise<void> {
  const left = new Set(ids);
  const takeOnce: Take = (id, content) => {
    if (left.delete(id)) take(id, content);
  };
  await stream(repository, ids, takeOnce);
  if (left.size === 0) return;
  // In a partial clone git stops at the first blob that it would have to fetch, so ask again for the present ones.
  const all = ['cat-file', '--batch-all-objects', '--unordered', '--batch-check=%(objectname)'];
  const present = (await git(repository, ...all).catch(() => '')).split('\n').filter((id) => left.has(id));
  await stream(repository, present, takeOnce);
  for (const id of left) take(id, MISSING);
}

async function stream(repository: string, ids: readonly string[], take: Take): Promise<void> {
  const child = startGit(repository, 'cat-file', '--batch', '--buffer');
  // What git has not answered by the time it ends counts as missing.
  child.on('error', () => undefined);
  child.stdin.on('error', () => undefined).end(ids.map((id) => `${id}\n`).join(''));
  const reader = new BatchReader(take);
  for await (const chunk of child.stdout) reader.push(chunk);
}

/** Splits the output of `cat-file --batch`: a line `ID blob SIZE`, that many bytes, and a line break. */
class BatchReader {
  private header = '';
  private blob?: { id: string; size: number; toCome: number; parts: Buffer[] };

  constructor(private readonly take: Take) {}

  push(chunk: Buffer): void {
    for (let rest = chunk; rest.length > 0;) rest = rest.subarray(this.consume(rest));
  }

  /** Returns how many bytes it has used. */
  private consume(bytes: Buffer): number {
    const { blob } = this;
    if (!blob) return this.consumeHeader(bytes);
    const part = bytes.subarray(0, blob.toCome);
    blob.toCome -= part.length;
    if (blob.size <= MOST_BYTES) blob.parts.push(part);
    if (blob.toCome === 0) {
      this.blob = undefined;
      this.take(
        blob.id,
        blob.size > MOST_BYTES ? TOO_LARGE : contentOf(Buffer.concat(blob.parts, blob.size)),
      );
    }
    return part.length;
  }

  private consumeHeader(bytes: Buffer): number {
    const end = bytes.indexOf('\n');
    this.header += bytes.toString('latin1', 0, end === -1 ? undefined : end);
    if (end === -1) return bytes.length;
    const [id = '', , size] = this.header.split(' ');
    this.header = '';
    if (size === undefined) this.take(id, MISSING);
    else this.blob = { id, size: Number(size), toCome: Number(size) + 1, parts: [] };
    return end + 1;
  }
}
