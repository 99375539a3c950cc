// Where the commands print. Each line is escaped here, as a whole, so no caller can forget to.
import { styleText } from 'node:util';
import { terminalText } from '../../text';

type Style = 'bold' | 'dim' | 'red' | 'yellow' | 'green';

interface Segment {
  text: string;
  style?: Style;
  keepsTabs?: boolean;
}

/** Always prints as one line: line breaks in its text are escaped. */
export type Line = string | { parts: Segment[] };

export function paint(style: Style, text: string): Line {
  return { parts: [{ text, style }] };
}

/** Keeps its tabs, so that it can be pasted or applied as a patch. */
export function codeLine(text: string, style?: Style): Line {
  return { parts: [{ text, style, keepsTabs: true }] };
}

/** A template for a line with painted parts. */
export function styled(strings: TemplateStringsArray, ...values: (Line | number)[]): Line {
  const parts: Segment[] = [];
  for (const part of strings.flatMap((text, at): Segment[] => [{ text }, ...partsOf(values[at] ?? '')])) {
    const last = parts.at(-1);
    // Joined before escaping, because two harmless pieces could together form a GitHub workflow command.
    if (last && last.style === part.style) last.text += part.text;
    else parts.push({ ...part });
  }
  return { parts };
}

/** Joins the non-empty blocks with an empty line. */
export function paragraphs(blocks: Line[][]): Line[] {
  return blocks.flatMap((lines) => (lines.length > 0 ? ['', ...lines] : [])).slice(1);
}

export function printLines(stream: NodeJS.WriteStream, lines: readonly Line[]): void {
  const isColoured = stream.isTTY && !process.env.NO_COLOR && stream.hasColors();
  stream.write(lines.map((line) => `${(isColoured ? inColour : plain)(partsOf(line))}\n`).join(''));
}

export function printJson(value: unknown): void {
  printLines(process.stdout, JSON.stringify(value, undefined, 2).split('\n'));
}

function partsOf(value: Line | number): Segment[] {
  return typeof value === 'object' ? value.parts : [{ text: String(value) }];
}

function plain(parts: Segment[]): string {
  return escaped({ ...parts[0], text: parts.map(({ text }) => text).join('') });
}

function inColour(parts: Segment[]): string {
  return parts
    .map((part) =>
      part.style ? styleText(part.style, escaped(part), { validateStream: false }) : escaped(part),
    )
    .join('');
}

function escaped({ text, keepsTabs }: Segment): string {
  return keepsTabs ? text.split('\t').map(terminalText).join('\t') : terminalText(text);
}
