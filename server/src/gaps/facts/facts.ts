import type { Node } from '@babel/types';
import { unwrap, type ParsedSource, type Path } from '../../syntax';
import { shorten } from '../../text';
import type { Minor, Mutant, Stake } from '../model';
import { isLiteral, snippet } from '../mutants/change';
import type { Mutation } from '../mutants/find';
import type { Condition, Input, RegexChange } from '../mutants/inputs';
import type { Relation } from '../probe/core/protocol';
import { boundaryChoice, type BoundaryChoice } from './boundary-choice';
import { constantFinder } from './constants';
import { detourOf, type Detour } from './detour';
import { effectOf, literalCondition, type Effect } from './effect';
import { entryFinder, isInUnusedFunction, isRendered } from './entry';
import { equivalenceOf } from './equivalence';
import type { Equivalence } from './equivalence/equivalence';
import { isOnlyAskedForMatch } from './equivalence/match-length';
import { ruledOutBy } from './equivalence/ruled-out';
import { guardOf, type Guard } from './guard';
import { minorOf } from './minor';
import { hasOutcome } from './outcome';
import { isPure, proofOfSameness, type Proof } from './proofs';
import { regexExample, type RegexExample } from './regex-example';
import { familyFinder, removerFinder } from './removers';
import { stakeOf } from './stake';
import { typedValues } from './values/value-finder';

/** What the syntax says about a mutant. All text in it is source code: `classes/` writes the English. */
export interface Facts {
  /** The function that a test can call to reach the mutant. Absent for top-level code, and if it is rendered. */
  entry?: string;
  /** A test reaches it by rendering its component. */
  isRendered?: true;
  guard?: Guard;
  effect: Effect;
  /** The original code. */
  code: string;
  input?: TestInput;
  /** The outcome that the mutant forces on a condition, and when the original has the other outcome. */
  forced?: { outcome: boolean; otherwise: Condition; isPure: boolean };
  literalMatters?: Condition;
  comparison?: { left: Operand; right: Operand; differsWhen: Relation[]; choice?: BoundaryChoice };
  /** That the mutant changes nothing, because its code is redundant. */
  proof?: Proof;
  /** That it changes nothing, although its code is not. */
  equivalence?: Equivalence;
  minor?: Minor;
  stake?: Stake;
  detour?: Detour;
  /** Its function is not exported, and nothing in the file uses it. */
  isUnused?: boolean;
  /** The ids of the mutants that take its code away, the outermost first. */
  removedBy: string[];
  /** The id of the first mutant of the same regular expression, or of the same object's fields. */
  family?: string;
}

export type TestInput = Input | RegexExample | { kind: 'authored'; code: string; other: string };

interface Operand {
  code: string;
  isLiteral: boolean;
  isConstant: boolean;
}

type LocatedMutant = Partial<Mutation> & { mutant: Mutant; path: Path };

/** `mutations` are all those of the file. */
export function factFinder(
  source: ParsedSource,
  mutations: readonly Mutation[],
): (mutation: LocatedMutant) => Facts {
  const entryOf = entryFinder(source);
  const isConstant = constantFinder(source);
  const [removersOf, familyOf] = [removerFinder(mutations), familyFinder(mutations)];
  return (mutation) => {
    const { mutant, path, input, forces, differsWhen } = mutation;
    const { node } = path;
    const [left, right] = (node.type === 'BinaryExpression' ? [node.left, node.right] : []).map((side) => ({
      code: snippet(source, unwrap(side)),
      isLiteral: isLiteral(side),
      isConstant: isConstant(side),
    }));
    const entry = entryOf(mutant.symbol);
    const isBoundary = differsWhen?.length === 1;
    return {
      ...(isRendered(source, path, entry) ? { isRendered: true } : { entry }),
      guard: guardOf(source, path),
      effect: effectOf(source, path),
      code: snippet(source, node),
      input: input && testInput(source, path, input),
      forced:
        forces === undefined
          ? undefined
          : { outcome: forces, otherwise: hasOutcome(source, node, !forces), isPure: isPure(node) },
      literalMatters: literalCondition(source, path),
      comparison:
        left && right && differsWhen
          ? { left, right, differsWhen, choice: isBoundary ? boundaryChoice(source, path) : undefined }
          : undefined,
      proof: proofOfSameness(source, path, mutant.operator, forces),
      equivalence: equivalenceOf(source, mutation),
      minor: minorOf(source, path),
      stake: ruledOutBy(source, typedValues(source), mutation) ? 'mistyped-input' : stakeOf(path),
      detour: detourOf(path),
      isUnused: isInUnusedFunction(source, path),
      removedBy: removersOf(mutation),
      family: familyOf(mutation),
    };
  };
}

function testInput(source: ParsedSource, path: Path, input: Input<Node> | RegexChange): TestInput {
  if (input.kind === 'regex') return regexExample(input, isOnlyAskedForMatch(source, path));
  if (input.kind !== 'where') return { ...input, code: snippet(source, input.code) };
  const conditions = input.conditions.map(({ kind, code, other }): Condition =>
    other
      ? { kind, code: snippet(source, code), other: snippet(source, other) }
      : { kind, code: snippet(source, code) },
  );
  return { kind: 'where', conditions };
}

/** All that is known of a mutant from the config is that its two texts should give different results. */
export function authoredFacts(facts: Facts, source: ParsedSource, { span, replacement }: Mutant): Facts {
  const code = shorten(source.text.slice(span.start, span.end), 48);
  const input = { kind: 'authored', code, other: shorten(replacement, 48) } as const;
  // The user has asked for this very mutant, so it is never folded away.
  return { ...facts, code, input, equivalence: undefined, minor: undefined, stake: undefined, removedBy: [] };
}
