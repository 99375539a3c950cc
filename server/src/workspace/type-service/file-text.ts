import { createReadStream } from 'node:fs';
import { isCodeFile } from '../../files';
import { MOST_BYTES } from '../../git';
import { codeOf, messageOf, Refusal } from '../../refusal';
import { decodeText, Lines, wasUtf16, type Position } from '../../text';
import type { Overlay } from '../../types';

/** The text that a question is about: the overlay if there is one, and else the file's. */
export async function textToAskAbout(
  file: string,
  absolute: string,
  overlay: Overlay | undefined,
): Promise<string> {
  if (!isCodeFile(file)) {
    throw new Refusal(
      `${file || absolute} is not a TypeScript or JavaScript file.`,
      'Name a file that ends in .ts, .tsx, .js or the like.',
    );
  }
  if (overlay === null) throw missing(file);
  return overlay === undefined ? readCode(file, createReadStream(absolute)) : withinLimit(file, overlay);
}

/** Stops reading as soon as the input is over the limit. */
export async function readCode(
  name: string,
  input: AsyncIterable<Buffer>,
  mostBytes = MOST_BYTES,
): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of input) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > mostBytes) break;
    }
  } catch (error) {
    if (codeOf(error) === 'ENOENT') throw missing(name);
    throw new Refusal(`${name} cannot be read: ${messageOf(error)}.`, 'Name a readable file.');
  }
  if (size > mostBytes) throw tooLarge(name, mostBytes);
  const text = decodeText(Buffer.concat(chunks));
  if (wasUtf16(text)) throw new Refusal(`${name} is not in UTF-8.`, 'Save it as UTF-8.');
  return text;
}

export function withinLimit(file: string, text: string): string {
  if (Buffer.byteLength(text) > MOST_BYTES) throw tooLarge(file);
  return text;
}

/** A column past the end of its line means that end, as in LSP. */
export function offsetIn(file: string, text: string, { line, column }: Position): number {
  const lines = new Lines(text);
  const last = lines.positionAt(text.length).line;
  if (line > last) throw new Refusal(`${file} has no line ${line}.`, `Give a line from 1 to ${last}.`);
  const start = lines.offsetAt({ line, column: 1 });
  const length = text.slice(start).search(/[\r\n]|$/);
  return start + Math.min(column - 1, length);
}

function missing(file: string): Refusal {
  return new Refusal(`${file} does not exist.`, 'Check the path, or give the content to use for it.');
}

function tooLarge(file: string, mostBytes = MOST_BYTES): Refusal {
  const fix = mostBytes === MOST_BYTES ? 'Split it, or check it with tsc.' : 'Split it.';
  return new Refusal(`${file} is larger than ${mostBytes / 2 ** 20} MiB.`, fix);
}
