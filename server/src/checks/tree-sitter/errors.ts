// A grammar is not its language's compiler: it lacks some valid syntax, and accepts some that is not.
import type { SyntaxProblem } from '../../syntax';
import { applyEdits, type Span } from '../../text';
import type { Grammar } from './grammar';
import { partsOf, type Tree } from './tree';

const MOST_ROUNDS = 4;
/** The parser may object this many characters away from the syntax that it lacks. */
const NEAR = 200;
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };

type Parse = (text: string) => Tree | undefined;

/** Tries the other ways to read a text that the grammar objects to. */
export function parseValid(parse: Parse, text: string, grammar: Grammar): Tree | undefined {
  // Go's grammar needs a line break after the last declaration.
  const tree = parseRewriting(parse, text.endsWith('\n') ? text : `${text}\n`, grammar);
  const expression = tree?.firstError && asExpression(parse, tree.text, grammar);
  return tree && { ...(expression ?? tree), text };
}

function asExpression(parse: Parse, text: string, grammar: Grammar): Tree | undefined {
  const tree = grammar.expressionEnd
    ? parseRewriting(parse, text + grammar.expressionEnd, grammar)
    : undefined;
  const parts = partsOf(tree?.nodes[0]).filter(({ type }) => type !== 'attribute_item');
  return !tree?.firstError && parts.length === 1 && parts[0]?.type === 'expression_statement'
    ? tree
    : undefined;
}

/** Where the grammar objects, parses again with its known gaps written in another way, for as long as that helps. */
function parseRewriting(parse: Parse, text: string, grammar: Grammar): Tree | undefined {
  let best = parse(text);
  for (let round = 0; best?.firstError && round < MOST_ROUNDS; round++) {
    const rewritten = rewriteDamaged(best, grammar);
    const tree = rewritten === best.text ? undefined : parse(rewritten);
    if (!tree || damageOf(tree) >= damageOf(best)) break;
    best = tree;
  }
  return best;
}

function rewriteDamaged({ text, damaged }: Tree, { rewrites }: Grammar): string {
  const isNear = (start: number, end: number): boolean =>
    damaged.some((one) => one.start - NEAR <= end && start <= one.end + NEAR);
  return rewrites.reduce((done, [pattern, replace]) => {
    const found = [...done.matchAll(pattern)].filter(({ 0: match, index }) =>
      isNear(index, index + match.length),
    );
    return applyEdits(
      done,
      found.map(({ 0: match, index }) => ({ start: index, end: index + match.length, text: replace(match) })),
    );
  }, text);
}

function damageOf({ damaged }: Tree): number {
  return damaged.reduce((sum, { start, end }) => sum + 1 + end - start, 0);
}

/**
 * Where the parser objects, only the first, as the others often follow from it. `isCertain` if no version of the
 * language could allow it.
 */
export function problemsIn(
  tree: Tree,
  grammar: Grammar,
  tokens: readonly Span[],
): (SyntaxProblem & { isCertain: boolean })[] {
  const { text, nodes, firstError } = tree;
  if (!firstError)
    return nodes
      .flatMap((node) => grammar.problemAt?.(node, tree) ?? [])
      .map((problem) => ({ ...problem, isCertain: true }))
      .toSorted((a, b) => a.offset - b.offset);
  const unpaired = unpairedBracket(text, tokens);
  if (unpaired) return [{ ...unpaired, isCertain: true }];
  const { offset, missing } = firstError;
  const reason = missing === undefined ? 'Invalid syntax' : `Expected \`${missing}\``;
  return [{ offset, reason, isCertain: false }];
}

function unpairedBracket(text: string, tokens: readonly Span[]): SyntaxProblem | undefined {
  const open: number[] = [];
  const unclosed = (offset: number): SyntaxProblem => ({
    offset,
    reason: `This \`${text[offset]}\` is never closed`,
  });
  for (const { start, end } of tokens) {
    const mark = end - start === 1 ? (text[start] ?? '') : '';
    if (mark in CLOSERS) open.push(start);
    else if (/[)\]}]/.test(mark)) {
      const opener = open.pop();
      if (opener === undefined) return { offset: start, reason: `This \`${mark}\` closes nothing` };
      if (CLOSERS[text[opener] ?? ''] !== mark) return unclosed(opener);
    }
  }
  const last = open.at(-1);
  return last === undefined ? undefined : unclosed(last);
}
