import MarkdownIt from 'markdown-it';

// As VS Code's preview has it.
const parser = new MarkdownIt({ html: true, linkify: true });
parser.linkify.set({ fuzzyLink: false });

/** Every token of a document, with those inside its paragraphs in line. */
export function tokensOf(markdown: string) {
  return parser
    .parse(markdown, {})
    .flatMap((token) => (token.type === 'inline' ? (token.children ?? []) : token));
}

/** The kinds of token that are more than paragraphs of text and code. */
export function markupIn(markdown: string) {
  const plain = ['paragraph_open', 'paragraph_close', 'text', 'code_inline', 'softbreak'];
  return tokensOf(markdown).flatMap(({ type }) => (plain.includes(type) ? [] : type));
}
