import { CONFIG_FILE } from '../../config';
import { quote } from '../../text';
import type { Gap, Mutant, Verdict } from '../model';
import type { GapClass } from './gap-class';
import { sentence, theChange } from './phrases';

/** The planner finds this gap before any test runs, and calls `unapplied` or `unparsable` instead of `explain`. */
export const doesNotApply: GapClass = {
  name: 'does-not-apply',
  legend: 'a mutant in the config does not match exactly once, or does not parse',
  worth: 9,
  explain: () => undefined,
};

/** `matches` is absent if the mutant's file is not a source file. */
export function unapplied(mutant: Mutant, matches?: number): Verdict {
  const file = quote(mutant.file);
  const seen =
    matches === undefined
      ? `The mutant ${theChange(mutant)} is for ${file}, and there is no such source file.`
      : `The text that the mutant ${theChange(mutant)} replaces occurs ${matches} times in ${file}.`;
  const step = `correct its ${matches === undefined ? '`file`' : '`find`'} in ${quote(CONFIG_FILE)}`;
  const directive = `${seen} ${sentence(matches === undefined ? step : `${step}, so that it matches exactly once`)}`;
  return verdictOf({ directive, step, evidence: { matches: matches ?? 0 } });
}

export function unparsable(mutant: Mutant, error: string): Verdict {
  const step = `correct its \`replace\` in ${quote(CONFIG_FILE)}`;
  const directive = `With the mutant ${theChange(mutant)} the file does not parse: ${quote(error)}. ${sentence(step)}`;
  return verdictOf({ directive, step, evidence: { error } });
}

function verdictOf(gap: Omit<Gap, 'class'>): Verdict {
  const reason = 'A mutant in the config does not apply.';
  return { status: 'Pending', reason, coveredBy: [], gap: { class: doesNotApply.name, ...gap } };
}
