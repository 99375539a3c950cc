import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';

const READS_PER_TURN = 100;

const decoder = new TextDecoder();

/** The text as an editor shows it: UTF-8, without a byte order mark. */
export function decodeText(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

/** Whether `decodeText` was given UTF-16, whose byte order mark is two invalid bytes in UTF-8. */
export function wasUtf16(text: string): boolean {
  return text.startsWith('\uFFFD\uFFFD');
}

export async function readText(path: string): Promise<string> {
  return decodeText(await readFile(path));
}

export async function readTextIfPresent(path: string): Promise<string | undefined> {
  return readText(path).catch(() => undefined);
}

/** For thousands of small files, where waiting for each read costs more than the read. Leaves out those that fail. */
export async function readTexts(paths: Iterable<string>): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  for (const path of paths) {
    try {
      texts.set(path, decodeText(readFileSync(path)));
    } catch {
      continue;
    }
    if (texts.size % READS_PER_TURN === 0) await nextTurn();
  }
  return texts;
}

export function digest(content: string | Buffer): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 16);
}

/** Offsets in UTF-16 units, end exclusive. */
export interface Span {
  start: number;
  end: number;
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

export interface Edit extends Span {
  text: string;
}

/** Applies edits that do not overlap. Insertions at one offset keep the order in which they are given. */
export function applyEdits(text: string, edits: readonly Edit[], within?: Span): string {
  let result = '';
  let copied = within?.start ?? 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(copied, edit.start) + edit.text;
    copied = edit.end;
  }
  return result + text.slice(copied, within?.end);
}
