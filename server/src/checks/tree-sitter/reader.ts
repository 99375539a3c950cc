// Reads any language that has a tree-sitter grammar.
import { ignoreIn, type IgnoreComment } from '../../syntax';
import { countBelow, Lines, type Span } from '../../text';
import { TokenList } from '../duplicates/tokens';
import type { Parsed, StoredImport } from '../file/analysis';
import type { Surroundings } from '../file/code';
import { ignoresOf } from '../file/ignores';
import { MOST_NESTING, TOO_DEEP } from '../file/nesting';
import { blankOut, weighed } from '../file/similarity';
import { isGenerated, partlyRead } from '../languages/conventions';
import type { Reader } from '../languages/language';
import { parseValid, problemsIn } from './errors';
import { measureFunctions, type TreeFunction } from './functions';
import type { Grammar } from './grammar';
import { isComment, partsOf, textOf, type Node, type Tree } from './tree';

/** Of a generated file only the imports count, and these characters hold them. */
const GENERATED_HEAD = 6000;

export async function loadGrammar(grammar: Grammar): Promise<Reader> {
  const { loadParser }: typeof import('./parser') = require('./parser');
  const parse = await loadParser(grammar.wasm());
  return {
    parse(_, text) {
      if (isGenerated(text, grammar.lineComment)) {
        const head = parse(text.slice(0, GENERATED_HEAD));
        return { isGenerated: true, imports: head && importsOf(head, grammar, new Lines(head.text)) };
      }
      const tree = parseValid(parse, text, grammar);
      if (!tree)
        return { problem: 'It takes too long to parse. Split it, or exclude it.', isTransient: true };
      const pieces = piecesOf(tree, grammar);
      return isTooDeep(pieces.tokens) ? { problem: TOO_DEEP } : read(tree, pieces, grammar);
    },
  };
}

interface Pieces {
  tokens: Node[];
  comments: Node[];
  /** The spans that do not count for a duplicate. */
  repeatable: Span[];
}

function piecesOf(tree: Tree, grammar: Grammar): Pieces {
  const pieces: Pieces = { tokens: [], comments: [], repeatable: [] };
  let [passed, repeatsTo] = [0, 0];
  for (const node of tree.nodes) {
    const { type, start, end, isNamed, children } = node;
    if (start < passed || start === end) continue;
    if (isNamed && start >= repeatsTo && grammar.mayRepeat(node, tree)) {
      pieces.repeatable.push(node);
      repeatsTo = end;
    }
    const isProse = isComment(node) || grammar.isDocumentation?.(node);
    if (!isProse && children.length > 0 && !grammar.strings.has(type)) continue;
    passed = end;
    if (isProse) pieces.comments.push(node);
    else if (node.parent && !/^\\?\s*$/.test(textOf(tree, node))) pieces.tokens.push(node);
  }
  return pieces;
}

function isTooDeep(tokens: readonly Node[]): boolean {
  let depth = 0;
  for (const { type } of tokens) {
    if (type === '(' || type === '[' || type === '{') depth++;
    else if (type === ')' || type === ']' || type === '}') depth--;
    if (depth > MOST_NESTING) return true;
  }
  return false;
}

function read(tree: Tree, pieces: Pieces, grammar: Grammar): Parsed {
  const { text, damaged } = tree;
  const lines = new Lines(text);
  const errors = problemsIn(tree, grammar, pieces.tokens);
  const [problem] = errors;
  const all = measureFunctions(tree, grammar, lines);
  // Around an error, the parser only guesses where a function ends.
  const functions = all.filter(
    ({ span }) => !damaged.some(({ start, end }) => start <= span.end && span.start <= end),
  );
  const outermost = all.filter((one) => one.outermost === one);
  const tokens = new TokenList(text);
  for (const { start, end } of pieces.tokens) tokens.add(start, end);
  tokens.leaveOut(pieces.repeatable);
  const symbols = new Map<string, number>();
  for (const one of outermost) {
    const name = one.name();
    symbols.set(name, (symbols.get(name) ?? 0) + weighed(textOf(tree, one.span)));
  }
  let uncommented: string | undefined;
  return {
    code: {
      text,
      lines,
      errors,
      mayBeValid: problem && !problem.isCertain,
      uncommented: () => (uncommented ??= blankOut(text, pieces.comments)),
      functions: () => functions,
      surroundingsOf: surroundingsAmong(functions),
    },
    tokens: tokens.placed(all.map(({ body }) => body)),
    summary: {
      ...(problem && partlyRead(lines, problem)),
      imports: importsOf(tree, grammar, lines),
      ignores: ignoresOf(lines, ignoreComments(tree, pieces, lines)),
    },
    symbols: [...symbols],
  };
}

function importsOf(tree: Tree, grammar: Grammar, lines: Lines): StoredImport[] {
  return grammar.importsIn(tree).map(({ span, ...rest }) => ({ ...rest, range: lines.rangeOf(span) }));
}

/** Only a finding about a whole function has any. */
function surroundingsAmong(functions: TreeFunction[]): (span: Span, isMeasured: boolean) => Surroundings {
  const byStart = new Map(functions.map((one) => [one.span.start, one]));
  return (span, isMeasured) => {
    const own = isMeasured ? byStart.get(span.start) : undefined;
    return own
      ? { symbol: own.outermost.name(), holder: own.outermost.span, context: own.body }
      : { symbol: '' };
  };
}

function ignoreComments(tree: Tree, { tokens, comments }: Pieces, lines: Lines): IgnoreComment[] {
  const starts = tree.text.includes('ts-oracle-ignore') ? tokens.map(({ start }) => start) : [];
  return (starts.length > 0 ? comments : []).flatMap((comment) => {
    const said = ignoreIn(textOf(tree, comment).replace(/^[#/*!]+|\*\/$/g, ''));
    const next = tokens[countBelow(starts, comment.end)];
    return said
      ? { ...said, line: lines.positionAt(comment.start).line, covers: next && statementFrom(next) }
      : [];
  });
}

/** The largest statement that starts with a token. Attributes are nodes beside theirs, so they are passed over. */
function statementFrom(token: Node): Span {
  let node = token;
  while (
    node.parent?.parent &&
    node.parent.start === token.start &&
    !/^(?:block|statement_list)$/.test(node.parent.type)
  )
    node = node.parent;
  const later =
    node.type === 'attribute_item' ? partsOf(node.parent).filter(({ start }) => start > token.start) : [];
  return { start: token.start, end: (later.find(({ type }) => type !== node.type) ?? node).end };
}
