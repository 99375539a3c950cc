import { unicodeEscape } from '../../../../../shared/escape';

/** A regular expression that matches this text, and that can be pasted into a terminal. */
export function escapePattern(text: string): string {
  return text
    .replace(/[$()*+./?[\\\]^{|}]/g, '\\$&')
    .replace(/\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`)
    .replace(/[\p{Bidi_Control}\u2028\u2029]/gu, unicodeEscape);
}
