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

/**
 * Adds an item to the list at `at`, on a line of its own, and makes the list if there is none. Unlike `withValue`, it
 * lays out no other line again.
 */
export function withItem(text: string, at: string[], item: object): string {
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  const whole = json.parseTree(text) ? text : `${text}${/[^\n]$/.test(text) ? eol : ''}{}${eol}`;
  const tree = json.parseTree(whole);
  const depth =
    at.findLastIndex((_, last) => tree && json.findNodeAtLocation(tree, at.slice(0, last + 1))) + 1;
  const holder = tree && json.findNodeAtLocation(tree, at.slice(0, depth));
  if (!holder) return text;

  const unit = /^[ \t]+(?=")/m.exec(whole)?.[0] ?? '  ';
  const lines = at.slice(depth).reduceRight(
    (inner, key, level, keys) => {
      const [open, close] = level === keys.length - 1 ? '[]' : '{}';
      return [`${JSON.stringify(key)}: ${open}`, ...inner.map((line) => unit + line), `${close}`];
    },
    [
      JSON.stringify(item, null, 1)
        .replace(/\[\n +|\n +\]/g, (bracket) => bracket.trim())
        .replace(/\n */g, ' '),
    ],
  );
  return withLastChild(whole, holder, lines, { eol, unit });
}

/** The lines go after any comments that end the object or list. A trailing comma stays the file's style. */
function withLastChild(
  text: string,
  holder: json.Node,
  lines: string[],
  { eol, unit }: { eol: string; unit: string },
): string {
  const close = holder.offset + holder.length - 1;
  const end = text.slice(0, close).trimEnd().length;
  const indent = /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', holder.offset) + 1))?.[0] ?? '';
  const last = holder.children?.at(-1);
  const hasTrailingComma = commaAfter(text, last) !== undefined;
  const added = lines.map((line) => eol + indent + unit + line).join('') + (hasTrailingComma ? ',' : '');
  const lastEnd = last && !hasTrailingComma ? last.offset + last.length : undefined;
  const closesOwnLine = text.slice(end, close).includes('\n');
  return applyEdits(text, [
    ...(lastEnd === undefined ? [] : [{ start: lastEnd, end: lastEnd, text: ',' }]),
    closesOwnLine ? { start: end, end, text: added } : { start: end, end: close, text: added + eol + indent },
  ]);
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
