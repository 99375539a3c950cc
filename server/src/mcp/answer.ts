import type { CallToolResult } from '@modelcontextprotocol/server';
import { showControls, unicodeEscape } from '../../../shared/escape';
import { inline } from '../text';

/** A sentence, or JSON that the agent is to parse. */
export type AnswerLine = string | { json: string };

/** What opens a tag, a link or an image. In JSON these can only be inside a string. */
const OPENS_MARKUP = /<(?=[a-z/!?])|(?<=\])\(/gi;

/** Clients show an answer as Markdown. */
export function contentOf(lines: AnswerLine[]): CallToolResult['content'] {
  const escaped = lines.map((line) =>
    typeof line === 'string' ? inline(line) : showControls(line.json).replace(OPENS_MARKUP, unicodeEscape),
  );
  return [{ type: 'text', text: escaped.join('\n') }];
}
