import { unwrap, type ParsedSource, type Path } from '../../syntax';
import { quote, shorten } from '../../text';
import type { Mutant } from '../model';
import { quoted } from '../mutants/change';
import { constantFinder, isLiteral } from '../mutants/constants';
import type { Mutation } from '../mutants/find';
import type { Relation } from '../probe/core/protocol';
import { effectOf, occasionOf } from './effect';
import { entryFinder } from './entry';
import { guardOf } from './guard';
import { hasOutcome } from './outcome';
import { proofOfSameness, type Proof } from './proofs';
import { boundaryChoice, type BoundaryChoice } from './boundary-choice';

/** What the syntax says of a mutant, in the words that its directive may need. Project text in them is quoted. */
export interface Facts {
  /** The function that a test can call to get here; absent outside any. */
  entry?: string;
  /** What must hold for this code to run. */
  guard?: string;
  /** Where a changed value would show. */
  effect: string;
  /** The mutated code itself. */
  code: string;
  input?: string;
  /** The outcome that the mutant forces, and the words for a condition that has the other one. */
  forced?: { outcome: boolean; otherwise: string };
  /** For a literal that is looked for in other values: the input in which it is found. */
  occasion?: string;
  comparison?: { left: Operand; right: Operand; differsWhen: Relation[]; choice?: BoundaryChoice };
  proof?: Proof;
}

interface Operand {
  code: string;
  isLiteral: boolean;
  isConstant: boolean;
}

type Known = Partial<Mutation> & { mutant: Mutant; path: Path };

export function factFinder(source: ParsedSource): (mutation: Known) => Facts {
  const entryOf = entryFinder(source);
  const isConstant = constantFinder(source);
  return ({ mutant, path, input, forces, differsWhen }) => {
    const { node } = path;
    const [left, right] = (node.type === 'BinaryExpression' ? [node.left, node.right] : []).map((side) => ({
      code: quoted(source, unwrap(side)),
      isLiteral: isLiteral(side),
      isConstant: isConstant(side),
    }));
    const isBoundary = differsWhen?.length === 1;
    return {
      entry: entryOf(mutant.symbol),
      guard: guardOf(source, path),
      effect: effectOf(source, path, mutant.symbol),
      code: quoted(source, node),
      input: input?.(),
      forced:
        forces === undefined ? undefined : { outcome: forces, otherwise: hasOutcome(source, node, !forces) },
      occasion: occasionOf(source, path),
      comparison:
        left && right && differsWhen
          ? { left, right, differsWhen, choice: isBoundary ? boundaryChoice(source, path) : undefined }
          : undefined,
      proof: proofOfSameness(source, path, mutant),
    };
  };
}

/** Nothing is known of what the user's own mutant does, but that its two texts are meant to differ. */
export function authoredFacts(facts: Facts, source: ParsedSource, { span, replacement }: Mutant): Facts {
  const code = quote(shorten(source.text.slice(span.start, span.end), 48));
  const other = replacement.trim() ? quote(shorten(replacement, 48)) : 'nothing';
  return { ...facts, code, input: `whose result changes with ${other} in place of ${code}` };
}
