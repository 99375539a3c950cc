import { parseSource } from '../../src/syntax';
import { applyEdits } from '../../src/text';
import { findMutants, planFile } from '../../src/gaps';

export function mutantsOf(text: string, file = 'a.ts') {
  return findMutants(parseSource(file, text));
}

/** With their facts. */
export function runnableIn(text: string, file = 'a.ts') {
  return planFile({ file, text, parts: [{}], firstSwitch: 0 }).mutants.filter(
    (planned) => 'facts' in planned,
  );
}

export function applied(text: string, mutant: { span: { start: number; end: number }; replacement: string }) {
  return applyEdits(text, [{ ...mutant.span, text: mutant.replacement }]);
}

/** The whole program of each mutant that one operator makes. */
export function programs(operator: string, text: string, file?: string) {
  return mutantsOf(text, file)
    .filter((mutant) => mutant.operator === operator)
    .map((mutant) => applied(text, mutant));
}
