import type { CallToolResult } from '@modelcontextprotocol/server';
import { showControls, unicodeEscape } from '../../../shared/escape';
import { fenced, inline } from '../text';

/** A sentence, JSON that the agent is to parse, or a block of code. */
export type AnswerLine = string | { json: string } | { language: string; block: string };

/** What opens a tag, a link or an image. In JSON these can only be inside a string. */
const OPENS_MARKUP = /<(?=[a-z/!?])|(?<=\])\(/gi;

/** Clients show an answer as Markdown. */
export function contentOf(lines: AnswerLine[]): CallToolResult['content'] {
  const escaped = lines.map((line) => {
    if (typeof line === 'string') return inline(line);
    return 'json' in line
      ? showControls(line.json).replace(OPENS_MARKUP, unicodeEscape)
      : fenced(line.language, line.block);
  });
  return [{ type: 'text', text: escaped.join('\n') }];
}
