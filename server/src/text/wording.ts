const LABEL_LENGTH = 36;

/** On one line, and cut to a length in characters. */
export function shorten(text: string, length = LABEL_LENGTH): string {
  const characters = Array.from(text.replace(/\s+/g, ' ').slice(0, length * 2 + 2));
  return characters.length <= length ? characters.join('') : `${characters.slice(0, length - 1).join('')}…`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * Puts project text between backticks, on one line. A backtick inside becomes a look-alike, so that `splitQuoted` can
 * separate the project's text from ours.
 */
export function quote(text: string): string {
  return `\`${text.replace(/[\r\n\u2028\u2029]+/g, ' ').replaceAll('`', 'ˋ') || ' '}\``;
}

/** Even parts are our words, and odd parts the project's text. */
export function splitQuoted(sentence: string): string[] {
  return sentence.split('`');
}

/** The first few lines, and one that counts the rest. */
export function firstOf(lines: readonly string[], most: number): string[] {
  return lines.length > most ? [...lines.slice(0, most), `… and ${lines.length - most} more`] : [...lines];
}

/** For a message from elsewhere, which may or may not end as a sentence does. */
export function withFullStop(text: string): string {
  return /[.?!]$/.test(text) ? text : `${text}.`;
}
