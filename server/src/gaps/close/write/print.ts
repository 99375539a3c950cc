// Values as source code.
import type { Value } from '../../probe/core/search/protocol';
import { isUndefined } from '../../probe/core/search/values';
import type { Style } from '../read/style';

export type Quoting = Pick<Style, 'quote'>;

export function isIdentifier(name: string): boolean {
  return /^[A-Za-z_$][\w$]*$/.test(name);
}

/** What cannot be seen is escaped, so that the reader of a test sees all of its data. */
export function printString(text: string, { quote }: Quoting): string {
  const other = quote === '"' ? "'" : '"';
  const mark = text.includes(quote) && !text.includes(other) ? other : quote;
  const escaped = JSON.stringify(text)
    .slice(1, -1)
    .replace(/\\(.)|'/g, (whole, next = "'") =>
      next === '"' || whole === "'" ? `${next === mark ? '\\' : ''}${next}` : whole,
    )
    .replace(/(?! )[\p{C}\p{Z}]/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`);
  return mark + escaped + mark;
}

/** On one line. What no literal can stand for is only sketched. */
export function printValue(value: Value, style: Quoting): string {
  if (typeof value === 'string') return printString(value, style);
  if (typeof value !== 'object' || value === null) return String(value);
  const list = (values: Value[]): string => values.map((own) => printValue(own, style)).join(', ');
  switch (value.kind) {
    case 'constant':
      return value.code;
    case 'array':
      return `[${list(value.items)}]`;
    case 'object':
    case 'instance':
    case 'headers': {
      const fields = value.fields.map(([key, own]) => `${printKey(key, style)}: ${printValue(own, style)}`);
      return fields.length > 0 ? `{ ${fields.join(', ')} }` : '{}';
    }
    case 'regexp':
      return `/${value.source}/${value.flags}`;
    case 'new':
      return `new ${value.name}(${list(value.args)
        .replace(/^\[\]$/, '')
        .replace(/(?<=^.\d{4}-\d\d-\d\d)T00:00:00\.000Z|(?<=^.\d{4}-[\d:T-]+)\.000(?=Z)/, '')})`;
    case 'function': {
      const result = isUndefined(value.returns)
        ? '{}'
        : printValue(value.returns, style).replace(/^\{.*/, '($&)');
      return `${value.isAsync ? 'async ' : ''}() => ${result}`;
    }
    default:
      return value.kind === 'name' ? value.name : '…';
  }
}

/** With one member to a line, where it is longer than `room`. */
export function printWrapped(value: Value, style: Quoting & Pick<Style, 'indent'>, room: number): string {
  const flat = printValue(value, style);
  if (
    flat.length <= room ||
    typeof value !== 'object' ||
    (value?.kind !== 'array' && value?.kind !== 'object')
  )
    return flat;
  const inner = (own: Value): string => printWrapped(own, style, Math.max(room, 50));
  const members =
    value.kind === 'array'
      ? value.items.map(inner)
      : value.fields.map(([key, own]) => `${printKey(key, style)}: ${inner(own)}`);
  if (members.length === 0) return flat;
  return `${flat.charAt(0)}\n${indented(members.map((member) => `${member},`).join('\n'), style.indent)}\n${flat.at(-1)}`;
}

export function indented(code: string, indent: string): string {
  return code.replace(/^(?=.)/gm, indent);
}

function printKey(key: string, style: Quoting): string {
  return isIdentifier(key) ? key : printString(key, style);
}
