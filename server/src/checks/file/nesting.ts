export const MOST_NESTING = 256;
export const TOO_DEEP = `It is nested more than ${MOST_NESTING} levels deep. Flatten it, or exclude it.`;

/** A bracket, a backtick, or text in which they do not count: an escape, a comment, or a string on one line. */
const PIECE = /[()[\]{}`]|\\.|(?<!:)\/\/.*|\/\*[^]*?(?:\*\/|$)|'[^'\n]{0,2000}'|"[^"\n]{0,2000}"/g;
const END_OF_TEMPLATE_TEXT = /(?<!\\)(?:\\\\)*(`|\$\{)/g;
/** `<` is usually not a bracket, so only directly nested type arguments count. */
const TYPE_ARGUMENTS = new RegExp(`(?:<\\s*[\\w$.]+\\s*){${MOST_NESTING + 1}}`);
const OPENERS: Record<string, string[]> = { ')': ['('], ']': ['['], '}': ['{', '${'] };

/** Counts brackets without parsing, as the parser's time can grow much faster than the depth. */
export function isNestedTooDeep(text: string): boolean {
  const open: string[] = [];
  const skipTemplateText = (): void => {
    END_OF_TEMPLATE_TEXT.lastIndex = PIECE.lastIndex;
    const [, end] = END_OF_TEMPLATE_TEXT.exec(text) ?? [];
    if (end) PIECE.lastIndex = END_OF_TEMPLATE_TEXT.lastIndex;
    if (end === '${') open.push(end);
  };
  PIECE.lastIndex = 0;
  for (let piece = PIECE.exec(text)?.[0]; piece; piece = PIECE.exec(text)?.[0]) {
    if (piece.length > 1) continue;
    const openers = OPENERS[piece];
    if (openers) {
      // This also closes a lone bracket in a regular expression or in JSX text.
      const at = open.findLastIndex((opener) => openers.includes(opener));
      if (at !== -1 && open.splice(at)[0] === '${') skipTemplateText();
    } else if (piece === '`') skipTemplateText();
    else open.push(piece);
    if (open.length > MOST_NESTING) return true;
  }
  return TYPE_ARGUMENTS.test(text);
}
