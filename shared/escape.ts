// The escaping that all output formats share, and HTML escaping, which the client needs too.

const CONTROLS = /[\p{Cc}\p{Bidi_Control}\p{Cs}\u2028\u2029]/gu;
const SHORT_FORMS: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/**
 * Writes control characters, line breaks, bidi marks and lone surrogates as a JSON string would. Backslashes stay as
 * they are, so that paths and patterns stay legible, and a second pass changes nothing.
 */
export function showControls(text: string): string {
  return text.replace(CONTROLS, (control) => SHORT_FORMS[control] ?? unicodeEscape(control));
}

/** For text whose lines and indentation are meant, such as a block of code. */
export function showControlsInBlock(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(/[^\n\t]+/g, showControls);
}

export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** For an element's content, or an attribute in quotes. */
export function escapeHtml(text: string, { isBlock = false } = {}): string {
  const shown = isBlock ? showControlsInBlock(text) : showControls(text);
  return shown.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}
