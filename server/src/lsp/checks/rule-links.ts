import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { uriOf } from '../protocol/convert';

const PAGE = path.join(__dirname, '..', 'docs', 'rules.md');

let lines: string[] | undefined;

/** Links to a line, because an editor opens the page as text and ignores anchors. */
export function linkToRule(rule: string): string {
  lines ??= existsSync(PAGE) ? readFileSync(PAGE, 'utf8').split(/\r?\n/) : [];
  return `${uriOf(PAGE)}#L${Math.max(lines.indexOf(`## ${rule}`), 0) + 1}`;
}
