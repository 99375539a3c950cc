import { createHash, type Hash } from 'node:crypto';
import { decodeText, wasUtf16 } from '../../text';

export const MOST_BYTES = 4 * 1024 * 1024;

interface Unreadable {
  problem: string;
  /** The problem is in the content itself, so it may be cached. */
  isLasting: boolean;
}

export type Content = { text: string } | Unreadable;

export const TOO_LARGE: Unreadable = {
  problem: 'It is larger than 4 MiB. Split it.',
  isLasting: true,
};

export function contentOf(bytes: Buffer): Content {
  if (bytes.length > MOST_BYTES) return TOO_LARGE;
  const text = decodeText(bytes);
  if (!wasUtf16(text)) return { text };
  return { problem: 'It is not in UTF-8. Save it as UTF-8.', isLasting: true };
}

/**
 * Git's blob id for these bytes. Returns `stored` if they differ from that blob only by CRLF line ends. `like` is any
 * id from the repository; its length selects SHA-1 or SHA-256.
 */
export function blobId(bytes: Buffer, stored?: string, like = stored): string {
  const idOf = (blob: Buffer): string => startBlobHash(blob.length, like).update(blob).digest('hex');
  const id = idOf(bytes);
  if (stored === undefined || id === stored || !bytes.includes('\r\n')) return id;
  const withLf = Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
  return idOf(withLf) === stored ? stored : id;
}

/** By the same algorithm as the id `like`. */
export function startBlobHash(size: number, like?: string): Hash {
  return createHash(like?.length === 64 ? 'sha256' : 'sha1').update(`blob ${size}\0`);
}
