import { MarkupKind, type Range } from 'vscode-languageserver';
import { showControls, showControlsInBlock } from '../../../../shared/escape';
import { code, fenced, inline } from '../../text';
import type { Session } from '../session';

/** One subject of a hover. */
export interface HoverSection {
  range: Range;
  paragraphs: string[];
}

export interface Markup {
  kind: MarkupKind;
  /** Between two sections. */
  rule: string;
  block(this: void, language: string, text: string): string;
  code(this: void, text: string): string;
  sentence(this: void, text: string): string;
  link(this: void, label: string, uri: string): string;
  strong(this: void, text: string): string;
}

/** Names, types and values are the user's text, so they only ever appear as code. */
const MARKDOWN: Markup = {
  kind: MarkupKind.Markdown,
  rule: '\n\n---\n\n',
  block: fenced,
  code,
  sentence: inline,
  link: (label, uri) => `[${code(label)}](${uri})`,
  strong: (text) => `**${text}**`,
};

const PLAIN: Markup = {
  kind: MarkupKind.PlainText,
  rule: '\n\n',
  block: (_, text) => showControlsInBlock(text),
  code: showControls,
  sentence: showControls,
  link: showControls,
  strong: String,
};

/** A client lists its preferred format first. Clients too old to send the list expect Markdown. */
export function hoverMarkup({ capabilities }: Session): Markup {
  const [preferred] = capabilities.textDocument?.hover?.contentFormat ?? [MarkupKind.Markdown];
  return preferred === MarkupKind.Markdown ? MARKDOWN : PLAIN;
}
