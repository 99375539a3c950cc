import type { GapClass } from './gap-class';
import { addTest, boundaryStep, theChange, theOperands } from './phrases';

const SHOWN = 3;

export const notInfected: GapClass = {
  name: 'not-infected',
  legend: "the mutated comparison had the original's value every time",
  worth: 7,
  explain({ mutant, facts, measured }) {
    const { comparison, input } = facts;
    if (!comparison || !input || !measured || measured.seen.size === 0) return undefined;
    if (['unknown', ...comparison.differsWhen].some((relation) => measured.seen.has(relation)))
      return undefined;
    const distinct = new Map(
      measured.operands.map(({ left, right }) => [`${left} ${right}`, { left, right }]),
    );
    const operands = [...distinct.values()].slice(0, SHOWN);
    const examples = operands.map((values) => theOperands(comparison, values)).join('; ');
    return {
      seen: `${theChange(mutant)} gave the same answer in every test${examples && ` (${examples})`}.`,
      ...(boundaryStep(facts, operands) ?? addTest(input)),
      evidence: { operands },
    };
  },
};
