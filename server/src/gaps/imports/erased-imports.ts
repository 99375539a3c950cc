import { parseSource, spanOf, type ParsedSource } from '../../syntax';
import { applyEdits, contains, type Span } from '../../text';
import type { Mutant } from '../model';
import type { Mutation } from '../mutants/find';
import { branchingAround, isInDeadBranch } from './dead-code';
import { importUses, loadedBy, type ImportUses } from './import-uses';

/** Gives the specifiers of the imports whose last use a mutant removes, and which the compiler may then erase. */
export function erasureFinder(source: ParsedSource): (mutation: Mutation | { mutant: Mutant }) => string[] {
  const imports = importUses(source).filter(({ uses }) => uses.length > 0);
  const loaded = loadedBy(source);
  const usedOnlyIn = (spans: Span[]): ImportUses[] =>
    imports.filter(({ uses }) =>
      uses.every(({ node }) => spans.some((span) => contains(span, spanOf(node)))),
    );
  const byParsing = ({ span, replacement }: Mutant): string[] => {
    const text = applyEdits(source.text, [{ ...span, text: replacement }]);
    const kept = loadedBy(parseSource(source.file, text, { lenient: true }), (use) => !isInDeadBranch(use));
    return [...new Set(loaded)].filter((specifier) => !kept.includes(specifier));
  };

  return (mutation) => {
    const { mutant } = mutation;
    if (imports.length === 0) return [];
    // The user's own mutant can remove a use without touching it, as by opening a comment.
    if (!('edits' in mutation)) return byParsing(mutant);
    // Most mutants are decided without a parse.
    const branching = branchingAround(mutation.path);
    const removed = usedOnlyIn(mutation.edits);
    if (branching && usedOnlyIn([spanOf(branching)]).length > removed.length) return byParsing(mutant);
    const words = new Set(mutant.replacement.split(/[^\p{ID_Continue}$]+/u));
    if (removed.some(({ names }) => names.some((name) => words.has(name)))) return byParsing(mutant);
    const erased = removed.map(({ declaration }) => declaration.source.value);
    return [...new Set(erased)].filter((specifier) => count(erased, specifier) === count(loaded, specifier));
  };
}

function count(specifiers: string[], specifier: string): number {
  return specifiers.filter((one) => one === specifier).length;
}
