// Finds the scripts of a Vue or Svelte component. Their own parsers are megabytes, and reject markup that is half typed.
import { frameworkOf, type Framework } from '../files';
import type { Span } from '../text';

/** The span is that of the code between the tags. */
export interface ScriptBlock extends Span {
  /** It runs for each instance: Vue's `<script setup>`, or Svelte's `<script>` without `module`. */
  isInstance: boolean;
  /** As written. */
  lang?: string;
  /** The file that holds its code, and where the attribute names it. */
  src?: Span & { specifier: string };
  isClosed: boolean;
}

interface Tag {
  name: string;
  attributes: Map<string, Span & { value: string }>;
  isSelfClosing: boolean;
  end: number;
}

const VOID = /^(?:area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr)$/;
const RAW_TEXT = /^(?:script|style|textarea)$/;

/** Only those at the top level: a `<script>` inside an element, a comment or an expression is markup. */
export function scriptBlocksIn(file: string, text: string): ScriptBlock[] {
  const framework = frameworkOf(file);
  if (!framework) return [];
  const blocks: ScriptBlock[] = [];
  const open: string[] = [];
  const close = (name: string): void => {
    if (open.includes(name)) open.length = open.lastIndexOf(name);
  };
  const next = /<!--|<(\/?)([a-zA-Z][^\s/>]*)|\{(?:([#/])(\w+))?/g;
  for (let found = next.exec(text); found; found = next.exec(text)) {
    const { 0: mark, 1: slash, 2: name, 3: sign, 4: keyword = '', index } = found;
    if (mark === '<!--') next.lastIndex = after(text, '-->', index);
    else if (name === undefined && framework === 'vue') {
      if (open.length > 0 && text.startsWith('{{', index))
        next.lastIndex = after(text, '}}', index, index + 2);
    } else if (name === undefined) {
      if (sign === '#') open.push(`#${keyword}`);
      if (sign === '/') close(`#${keyword}`);
      next.lastIndex = afterExpression(text, index);
    } else if (slash) close(name);
    else {
      const tag = readTag(framework, text, name, next.lastIndex);
      const isTop = open.length === 0;
      const isRaw = holdsText(framework, tag, isTop);
      const end = isRaw && !tag.isSelfClosing ? closingTagOf(text, tag) : tag.end;
      if (isTop && name === 'script') blocks.push(blockOf(framework, tag, end, text.length));
      if (!isRaw && !tag.isSelfClosing && !VOID.test(name)) open.push(name);
      next.lastIndex = isRaw && !tag.isSelfClosing ? after(text, '>', end ?? text.length) : tag.end;
    }
  }
  return blocks;
}

function blockOf(framework: Framework, tag: Tag, end: number | undefined, length: number): ScriptBlock {
  const { attributes } = tag;
  const src = attributes.get('src');
  const isModule = attributes.has('module') || attributes.get('context')?.value === 'module';
  return {
    start: tag.end,
    end: end ?? length,
    isInstance: framework === 'vue' ? attributes.has('setup') : !isModule,
    lang:
      attributes.get('lang')?.value ?? /^text\/(typescript)$/.exec(attributes.get('type')?.value ?? '')?.[1],
    src: src && { start: src.start, end: src.end, specifier: src.value },
    isClosed: end !== undefined,
  };
}

/** Each block of a Vue file is plain text, but for a template in HTML. */
function holdsText(framework: Framework, { name, attributes }: Tag, isTop: boolean): boolean {
  if (framework === 'svelte' || !isTop) return RAW_TEXT.test(name);
  return name !== 'template' || (attributes.get('lang')?.value ?? 'html') !== 'html';
}

function closingTagOf(text: string, { name, end }: Tag): number | undefined {
  for (let at = text.indexOf(`</${name}`, end); at >= 0; at = text.indexOf(`</${name}`, at + 1))
    if (/[\s>]/.test(text.charAt(at + name.length + 2))) return at;
  return undefined;
}

function readTag(framework: Framework, text: string, name: string, from: number): Tag {
  const attributes: Tag['attributes'] = new Map();
  // The attributes of a script hold no expressions, so a brace in `generics="…"` is text.
  const hasExpressions = framework === 'svelte' && name !== 'script';
  const next = /(\/?>)|\{|([^\s=/>{]+)(\s*=\s*)?/g;
  next.lastIndex = from;
  for (let found = next.exec(text); found; found = next.exec(text)) {
    const [, ending, attribute, equals] = found;
    if (ending) return { name, attributes, isSelfClosing: ending === '/>', end: next.lastIndex };
    const start = next.lastIndex;
    if (attribute === undefined) {
      if (hasExpressions) next.lastIndex = afterExpression(text, found.index);
      continue;
    }
    const end = equals ? afterValue(text, start, hasExpressions) : start;
    attributes.set(attribute, { start, end, value: text.slice(start, end).replace(/^["']|["']$/g, '') });
    next.lastIndex = end;
  }
  return { name, attributes, isSelfClosing: false, end: text.length };
}

function afterValue(text: string, start: number, hasExpressions: boolean): number {
  const quote = /["']/.exec(text.charAt(start))?.[0];
  const next = new RegExp(`${quote ?? String.raw`(?=\s|/?>)`}${hasExpressions ? String.raw`|\{` : ''}`, 'g');
  next.lastIndex = quote ? start + 1 : start;
  for (let found = next.exec(text); found; found = next.exec(text)) {
    if (found[0] !== '{') return next.lastIndex;
    next.lastIndex = afterExpression(text, found.index);
  }
  return text.length;
}

/** A brace, a backtick, or text in which they do not count: a comment, a string or a regular expression. */
const IN_EXPRESSION =
  /[{}`]|\/\/.*|\/\*[^]*?(?:\*\/|$)|'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|[(,=:[!&|?]\s*\/(?![/*])(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n[])+\//g;
const IN_TEMPLATE = /\\[^]|`|\$\{/g;

/** `start` is at a `{`. If nothing closes it, as while it is being typed, only that brace is passed over. */
function afterExpression(text: string, start: number): number {
  const open = ['{'];
  let at = start + 1;
  while (open.length > 0) {
    const isInTemplate = open.at(-1) === '`';
    const next = isInTemplate ? IN_TEMPLATE : IN_EXPRESSION;
    next.lastIndex = at;
    const piece = next.exec(text)?.[0];
    if (piece === undefined) return start + 1;
    at = next.lastIndex;
    if (piece === '}' || (piece === '`' && isInTemplate)) open.pop();
    else if (piece === '{' || piece === '${' || piece === '`') open.push(piece);
  }
  return at;
}

function after(text: string, ending: string, from: number, otherwise = text.length): number {
  const at = text.indexOf(ending, from);
  return at < 0 ? otherwise : at + ending.length;
}
