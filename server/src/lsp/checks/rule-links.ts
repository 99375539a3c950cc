import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { uriOf } from '../protocol/convert';

const PAGE = path.join(__dirname, '..', 'docs', 'rules.md');

let lines: string[] | undefined;

/** By line, since an editor opens the page as text and knows no anchors. */
export function linkToRule(rule: string): string {
  lines ??= existsSync(PAGE) ? readFileSync(PAGE, 'utf8').split(/\r?\n/) : [];
  return `${uriOf(PAGE)}#L${Math.max(lines.indexOf(`## ${rule}`), 0) + 1}`;
}
