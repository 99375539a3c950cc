import { ignoreIn, type IgnoreComment, type SyntaxProblem } from '../../../syntax';
import { countBelow, Lines, type Span } from '../../../text';
import { TokenList } from '../../duplicates/tokens';
import type { Parsed, StoredImport } from '../../file/analysis';
import { ignoresOf } from '../../file/ignores';
import { MOST_NESTING, TOO_DEEP } from '../../file/nesting';
import { blankOut } from '../../file/similarity';
import { isGenerated, partlyRead } from '../conventions';
import type { Reader } from '../language';

/** The parser's own tokens have no places. */
const PIECE = /(\/\/.*|\/\*[^]*?(?:\*\/|$))|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[\w.]+|\S/g;

interface Token extends Span {
  text: string;
  /** How many brackets are open after it. */
  depth: number;
}

export async function loadReader(): Promise<Reader> {
  const { syntaxErrorIn }: typeof import('./parser') = require('./parser');
  return {
    parse(_, text) {
      const [tokens, comments] = piecesOf(text);
      if (tokens.some(({ depth }) => depth > MOST_NESTING)) return { problem: TOO_DEEP };
      const lines = new Lines(text);
      if (isGenerated(text, '//')) return { isGenerated: true, imports: importsIn(tokens, lines) };
      const error = syntaxErrorIn(text);
      const line = Math.min(error?.line ?? 1, lines.count);
      const offset = lines.offsetAt({ line, column: Math.max(lines.textOf(line).search(/\S/), 0) + 1 });
      return read(text, lines, [tokens, comments], error && { offset, reason: error.reason });
    },
  };
}

function piecesOf(text: string): [tokens: Token[], comments: Token[]] {
  const pieces: [Token[], Token[]] = [[], []];
  let depth = 0;
  for (const { 0: piece, 1: comment, index } of text.matchAll(PIECE)) {
    depth += Number(/^[{[(]$/.test(piece)) - Number(/^[}\])]$/.test(piece));
    pieces[comment === undefined ? 0 : 1].push({
      text: piece,
      start: index,
      end: index + piece.length,
      depth,
    });
  }
  return pieces;
}

function read(
  text: string,
  lines: Lines,
  [tokens, comments]: [Token[], Token[]],
  problem?: SyntaxProblem,
): Parsed {
  const list = new TokenList(text);
  for (const { start, end } of tokens) list.add(start, end);
  list.leaveOut(repeatableIn(tokens));
  const starts = tokens.map(({ start }) => start);
  const ignores = comments.flatMap((comment): IgnoreComment | [] => {
    const said = ignoreIn(comment.text.replace(/^[/*]+|\*\/$/g, ''));
    const covers = said && statementFrom(tokens, countBelow(starts, comment.end));
    return said ? { ...said, line: lines.positionAt(comment.start).line, covers } : [];
  });
  const imports = importsIn(tokens, lines);
  return {
    code: {
      text,
      lines,
      errors: problem ? [problem] : [],
      mayBeValid: problem && tokens.at(-1)?.depth === 0,
      uncommented: () => blankOut(text, comments),
      functions: () => [],
      surroundingsOf: () => ({ symbol: '' }),
    },
    tokens: list.placed([]),
    summary: { ...(problem && partlyRead(lines, problem)), imports, ignores: ignoresOf(lines, ignores) },
    symbols: [],
  };
}

function importsIn(tokens: Token[], lines: Lines): StoredImport[] {
  return tokens.flatMap((token, at): StoredImport | [] => {
    if (token.text !== 'import' || token.depth > 0) return [];
    const name = tokens.slice(at + 1, at + 3).find((one) => /^["']./.test(one.text));
    const isOptional = tokens[at + 1]?.text === 'weak' || undefined;
    return name
      ? { specifier: name.text.slice(1, -1), kind: 'eager', range: lines.rangeOf(name), isOptional }
      : [];
  });
}

/** Imports and options, also those of a field. A schema has no way to share them. */
function repeatableIn(tokens: Token[]): Span[] {
  const spans: Span[] = [];
  tokens.forEach(({ text, start }, at) => {
    const startsStatement = /^(?:import|option)$/.test(text) && /^[;{}]?$/.test(tokens[at - 1]?.text ?? '');
    const span =
      start >= (spans.at(-1)?.end ?? 0) && (startsStatement || text === '[') && statementFrom(tokens, at);
    if (span) spans.push(span);
  });
  return spans;
}

/** To the semicolon or the brace that ends it. */
function statementFrom(tokens: Token[], first: number): Span | undefined {
  const outside = tokens[first - 1]?.depth ?? 0;
  for (let at = first, token = tokens[at]; token; token = tokens[++at]) {
    if (token.depth <= outside && (token.text === ';' || token.text === '}'))
      return { start: tokens[first]?.start ?? 0, end: token.end };
  }
  return undefined;
}
