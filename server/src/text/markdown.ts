// Project text reaches Markdown only as code, where no markup applies. A fence is longer than any backticks inside it.
import { showControls, showControlsInBlock } from '../../../shared/escape';

/** A word ends at a space that is not between backticks. */
const WORD = /(?:`[^`]+`|[^ ])+/g;
const QUOTED = /(?<!`)`[^`]+`(?!`)/g;
/** With a space on each side, these are not markup. */
const OPERATOR = /^(?:[<>=]+|\*+|\|+|&+)=?$/;
const STARTS_BLOCK = /^(?:[#>+*=|:<[-]|\d+[.)]$)/;
const MARKUP = new RegExp(
  [
    /[`*~<$|]|\]\(|&[#\w]|\\(?![a-z])/,
    // An underscore inside a word is no emphasis.
    /(?<![a-z\d])_|_(?![a-z\d])/,
    // What GitHub makes a link, a mention, a reference or an emoji of.
    /\/\/|www\.|@|#\d|:[a-z+-][\w+-]*:/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);

export function code(text: string): string {
  const shown = showControls(text) || ' ';
  const fence = fenceFor(shown, 1);
  // A parser takes one space off each end.
  const padding = fence.length > 1 || (/^ .* $/.test(shown) && /[^ ]/.test(shown)) ? ' ' : '';
  return fence + padding + shown + padding + fence;
}

export function fenced(language: string, text: string): string {
  const fence = fenceFor(text, 3);
  return `${fence}${language}\n${showControlsInBlock(text)}\n${fence}`;
}

/**
 * Makes a sentence one safe line of Markdown, by putting each word with markup in a code span. Backslash escapes would
 * render too, but an agent reads the raw text, and needs paths and types as they are written.
 */
export function inline(sentence: string): string {
  return showControls(sentence)
    .trim()
    .replace(WORD, (word, offset: number) => (hasMarkup(word, offset === 0) ? code(word) : word));
}

/** `path` is relative to the page, with `/`. */
export function linkTo(path: string, line: number): string {
  const url = path.toWellFormed().split('/').map(encodeURIComponent).join('/');
  return `${url.replace(/[()]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`)}#L${line}`;
}

function hasMarkup(word: string, isFirst: boolean): boolean {
  if (isFirst && STARTS_BLOCK.test(word)) return true;
  return !OPERATOR.test(word) && MARKUP.test(word.replace(QUOTED, "'"));
}

function fenceFor(text: string, shortest: number): string {
  const runs = text.match(/`+/g) ?? [];
  return '`'.repeat(runs.reduce((length, run) => Math.max(length, run.length + 1), shortest));
}
