// Edits a user's JSON file, and keeps its comments, layout, line ends, byte order mark and any link to it.
import { readFile, realpath } from 'node:fs/promises';
import path from 'node:path';
import * as json from 'jsonc-parser';
import { codeOf, messageOf, Refusal } from '../refusal';
import { applyEdits, type Span } from '../text';
import { openFolder, writeAtomically } from './state-folder';

/** A missing file is read as empty. Returns whether anything changed. */
export async function editJsonFile(given: string, edit: (text: string) => string): Promise<boolean> {
  const file = await realpath(given).catch(() => given);
  const stored = await readFile(file, 'utf8').catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT') return '';
    throw new Refusal(`${given} cannot be read: ${messageOf(error)}.`, 'Make it a readable file.');
  });
  const mark = stored.startsWith('\uFEFF') ? '\uFEFF' : '';
  const edited = mark + edit(stored.slice(mark.length));
  if (edited === stored) return false;
  if (stored.includes('\uFFFD')) throw new Refusal(`${given} is not in UTF-8.`, 'Save it as UTF-8.');
  await openFolder(path.dirname(file));
  await writeAtomically(file, edited);
  return true;
}

/** An index past the end of an array adds to it. */
export function withValue(text: string, at: json.JSONPath, value: unknown): string {
  const whole = json.parseTree(text) ? text : `${text}${/[^\n]$/.test(text) ? '\n' : ''}{}\n`;
  const formattingOptions = {
    insertSpaces: !/^\t/m.test(whole),
    tabSize: /^ +(?=")/m.exec(whole)?.[0].length ?? 2,
  };
  return json.applyEdits(whole, json.modify(whole, at, value, { formattingOptions }));
}

/** jsonc-parser's own removal deletes nearby comments, and breaks an array that is on one line. */
export function withoutValue(text: string, at: json.JSONPath): string {
  const tree = json.parseTree(text);
  const found = tree && json.findNodeAtLocation(tree, at);
  const node = found?.parent?.type === 'property' ? found.parent : found;
  if (!node) return text;
  const siblings = node.parent?.children ?? [];
  const comma = commaAfter(text, node) ?? commaAfter(text, siblings[siblings.indexOf(node) - 1]);
  const end = node.offset + node.length;
  // The line break before the value may end a comment, so it is removed only if another follows.
  const isLastOnLine = /^\s*?,?[ \t]*[\r\n]/.test(text.slice(end));
  const own = { start: isLastOnLine ? text.slice(0, node.offset).trimEnd().length : node.offset, end };
  return applyEdits(
    text,
    (comma ? [own, comma] : [own]).map((span) => ({ ...span, text: '' })),
  );
}

function commaAfter(text: string, node: json.Node | undefined): Span | undefined {
  if (!node) return undefined;
  const scanner = json.createScanner(text, true);
  scanner.setPosition(node.offset + node.length);
  scanner.scan();
  const start = scanner.getTokenOffset();
  return text[start] === ',' ? { start, end: start + 1 } : undefined;
}
