import { SWITCH } from './protocol';

const MARKER = new RegExp(String.raw`${SWITCH}\.served\((["'\`])((?:\\.|(?!\1).)*)\1\)`, 'g');

/** The root-relative source files whose instrumented text is in a text: its own, or those that it was built from. */
export function sourcesIn(text: string): string[] {
  return Array.from(text.matchAll(MARKER), ([, , name = '']) =>
    name.replace(
      /\\(?:u\{?([\da-f]{4})\}?|x([\da-f]{2})|(.))/gi,
      (_, unit?: string, byte?: string, plain?: string) =>
        plain ?? String.fromCharCode(Number.parseInt(unit ?? byte ?? '', 16)),
    ),
  );
}
