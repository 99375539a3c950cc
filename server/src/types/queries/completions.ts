import type { Checker, CompletionCandidate } from '../compilers/checker';
import type { Completion, CompletionFilter, Completions } from '../model';
import { describeSymbols } from './symbols';
import { whyUnsafe } from './unsafe';

/** Types are the costly part, so only the entries that pass the filter get theirs. */
export function complete(
  checker: Checker,
  file: string,
  offset: number,
  filter: CompletionFilter,
): Completions {
  const { prefix = '', typed = '', max } = filter;
  const wanted = typed.toLowerCase();
  const rank = ({ name, sortText }: CompletionCandidate): string =>
    `${name.toLowerCase().startsWith(wanted) ? 0 : 1} ${sortText} ${name.toLowerCase()} ${name}`;
  const matching = checker
    .completionsAt(file, offset)
    .filter(({ name, insertText = name }) => insertText === name || insertText === `?.${name}`)
    .filter(({ name }) => name.startsWith(prefix) && holdsInOrder(name.toLowerCase(), wanted))
    .map((candidate) => ({ ...candidate, rank: rank(candidate) }))
    .toSorted((a, b) => (a.rank < b.rank ? -1 : 1));

  const chosen = matching.slice(0, max);
  const symbols = chosen.flatMap(({ symbol, isKeyword }) => (symbol && !isKeyword ? symbol : []));
  const descriptions = new Map(
    describeSymbols(checker, symbols).map((described, index) => [symbols[index], described]),
  );
  const entries = chosen.map(({ name, sortText, insertText, isKeyword, symbol }): Completion => {
    const described = descriptions.get(symbol);
    if (!described) return { name, kind: isKeyword ? 'keyword' : 'text', typeText: '', sortText };
    const { kind, type, typeText } = described;
    const needsOptionalChain = insertText === `?.${name}`;
    const isOptional = Boolean(symbol && symbol.flags & checker.enums.Symbol.Optional);
    const unsafe = type && whyUnsafe(checker, type);
    return { name, kind, typeText, sortText, needsOptionalChain, isOptional, unsafe };
  });
  return { entries, cut: matching.length > max };
}

function holdsInOrder(name: string, characters: string): boolean {
  let from = 0;
  for (const character of characters) {
    from = name.indexOf(character, from) + 1;
    if (from === 0) return false;
  }
  return true;
}
