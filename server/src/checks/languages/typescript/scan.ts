// Reads the tokens and imports of a script without parsing it, in a tenth of the time.
import jsTokens from 'js-tokens';
import { componentIn, dialectOf, withoutMarkup } from '../../../syntax';
import type { Span } from '../../../text';
import { TokenList } from '../../duplicates/tokens';

export interface Scan {
  tokens: TokenList;
  specifiers: string[];
}

const BLANK = /^(?:WhiteSpace|LineTerminatorSequence|\w+Comment)$/;
/** No import clause has one of these tokens, and every other statement that starts with `export` soon has. */
const ENDS_CLAUSE = /^(?:[;=(.]|import|export)$/;

export function scan(file: string, text: string): Scan {
  const component = componentIn(file, text);
  const tokens = new TokenList(text);
  const specifiers = (component?.blocks ?? []).flatMap(({ src }) => src?.specifier ?? []);
  const statements: Span[] = [];
  const jsx = /^(?:js|tsx)$/.test(component?.dialect ?? dialectOf(file));
  // The three tokens before the present one, and where the import or export that is open began.
  let [offset, last, second, third, clause] = [0, '', '', '', -1];
  const isBlank: Record<string, boolean> = {};
  const script = withoutMarkup(text, component);
  for (const { type, value } of jsx ? jsTokens(script, { jsx }) : jsTokens(script)) {
    const start = offset;
    offset += value.length;
    if ((isBlank[type] ??= BLANK.test(type)) || (type === 'JSXText' && value.trim() === '')) continue;
    tokens.add(start, offset);
    if (type === 'StringLiteral' || type === 'NoSubstitutionTemplate') {
      const endsStatement = clause >= 0 && type === 'StringLiteral' && (last === 'from' || last === 'import');
      const isCalled = last === '(' && (second === 'import' || second === 'require') && third !== '.';
      if (endsStatement || isCalled) specifiers.push(value.slice(1, -1));
      if (endsStatement) statements.push({ start: clause, end: offset });
    } else if (value === 'import' || value === 'export') clause = start;
    else if (clause >= 0 && ENDS_CLAUSE.test(value)) clause = -1;
    third = second;
    second = last;
    last = value;
  }
  tokens.leaveOut(statements);
  return { tokens, specifiers };
}
