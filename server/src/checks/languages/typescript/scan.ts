// Reads the tokens and imports of a script without parsing it, in a quarter of the time.
import jsTokens from 'js-tokens';
import { componentIn, dialectOf, withoutMarkup } from '../../../syntax';
import type { Span } from '../../../text';
import { TokenList } from '../../duplicates/tokens';

export interface Scan {
  tokens: TokenList;
  specifiers: string[];
  /** False if the text may hold an import that the tokenizer has taken for something else. */
  isSure: boolean;
}

const BLANK = /^(?:WhiteSpace|LineTerminatorSequence|\w+Comment)$/;
/** No import clause has one of these tokens, and every other statement that starts with `export` soon has. */
const ENDS_CLAUSE = /^(?:[;=(.]|import|export)$/;
/** What looks like an import, but not in a line of a comment. */
const LIKE_IMPORT = /\b(?:from|import|(?:import|require)\s*\()\s*(?:\/\*.*?\*\/\s*)?['"`]([^'"`\n$]+)['"`]/g;
const COMMENT_LINE = /^\s*(?:\/\/|\/?\*)/;

export function scan(file: string, text: string): Scan {
  const component = componentIn(file, text);
  const tokens = new TokenList(text);
  const specifiers = (component?.blocks ?? []).flatMap(({ src }) => src?.specifier ?? []);
  const statements: Span[] = [];
  const dialect = component?.dialect ?? dialectOf(file);
  const script = withoutMarkup(text, component);
  const all =
    dialect === 'js' || dialect === 'tsx'
      ? jsTokens(withoutGenerics(script), { jsx: true })
      : jsTokens(script);
  // The three tokens before the present one, and where the import or export that is open began.
  let [offset, last, second, third, clause] = [0, '', '', '', -1];
  const isBlank: Record<string, boolean> = {};
  for (const { type, value } of all) {
    const start = offset;
    offset += value.length;
    if ((isBlank[type] ??= BLANK.test(type)) || (type === 'JSXText' && value.trim() === '')) continue;
    tokens.add(start, offset);
    if (type === 'StringLiteral' || type === 'NoSubstitutionTemplate') {
      const endsStatement = clause >= 0 && type === 'StringLiteral' && (last === 'from' || last === 'import');
      const isCalled = last === '(' && (second === 'import' || second === 'require') && third !== '.';
      if (endsStatement || (isCalled && !/^\s*[+.]/.test(text.slice(offset, offset + 8))))
        specifiers.push(value.slice(1, -1));
      if (endsStatement) statements.push({ start: clause, end: offset });
    } else if (value === 'import' || value === 'export') clause = start;
    else if (clause >= 0 && ENDS_CLAUSE.test(value)) clause = -1;
    third = second;
    second = last;
    last = value;
  }
  tokens.leaveOut(statements);
  return { tokens, specifiers, isSure: hasNoOther(script, new Set(specifiers)) };
}

function hasNoOther(script: string, found: ReadonlySet<string>): boolean {
  return [...script.matchAll(LIKE_IMPORT)].every(
    ({ 1: specifier = '', index }) =>
      found.has(specifier) || COMMENT_LINE.test(script.slice(script.lastIndexOf('\n', index) + 1, index)),
  );
}

/** The tokenizer would take type parameters for a tag, and does not know the type arguments of one. Offsets stay. */
function withoutGenerics(script: string): string {
  return script
    .replace(/<(?=(?:const )?(\w+)(?:\s*,| extends | = |(>\s*\()))/g, (open, name: string, call?: string) =>
      call && script.includes(`</${name}>`) ? open : '^',
    )
    .replace(/(?<=<[A-Z][\w.]{0,80})<(?:[^<>\n]|<[^<>\n]*>){1,200}>(?=\s+[\w{/]|\s*\/?>)/g, (own) =>
      ' '.repeat(own.length),
    );
}
