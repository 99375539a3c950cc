import * as fc from 'fast-check';

const CONTROLS = [
  '\n',
  '\r',
  '\r\n',
  '\t',
  '\0',
  '\b',
  '\v',
  '\f',
  '\u001B[2J',
  '\u007F',
  '\u0085',
  '\u009B',
];
const UNICODE = ['\u2028', '\u2029', '\u202E', '\u2066', '\u200F', '\u061C', '\uD83D', '😀', '\u00A0'];
const COMMANDS = ['::', '::error::', '##[', '##[error]', '##vso[', '%0A', '%'];
const MARKUP = [
  ...Array.from('`*_~#>-+=|[]()<!&\\:,.$@"\' a1'),
  '```',
  '    ',
  '1. ',
  '---',
  '&lt;',
  '<b>',
  '<!--',
  '[a](b)',
  '![a](b)',
  '[a]: b',
  '**',
  'a_b',
  'http://a.invalid',
  '//a.invalid',
  'www.a.invalid',
  'a@b.org',
  '<command:a>',
];

/** Pieces that mean something to a terminal, a CI log, Markdown or HTML, in any order. */
export const hostileText = fc.string({
  unit: fc.oneof(
    ...[CONTROLS, UNICODE, COMMANDS].map((pieces) => fc.constantFrom(...pieces)),
    { arbitrary: fc.constantFrom(...MARKUP), weight: 6 },
    { arbitrary: fc.constantFrom(' ', 'a'), weight: 3 },
  ),
});

/** What moves the cursor, breaks a line or reorders text. */
export const CONTROL = /[\p{Cc}\p{Bidi_Control}\p{Cs}\u2028\u2029]/u;

/** As the runners of GitHub Actions and Azure Pipelines find one in a line of a log. */
export const WORKFLOW_COMMAND = /^\s*::|##(?:vso)?\[/;
