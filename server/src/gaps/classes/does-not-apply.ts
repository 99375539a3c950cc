import { CONFIG_FILE } from '../../source';
import type { Mutant, Verdict } from '../model';
import { quote } from '../quote';
import type { GapClass } from './gap-class';
import { sentence, theChange } from './phrases';

/** It is found before any test runs, so no run explains it. */
export const doesNotApply: GapClass = {
  name: 'does-not-apply',
  legend: 'a mutant in the config no longer matches exactly once',
  worth: 9,
  explain: () => undefined,
};

/** With no `matches`, its file is not a source file. */
export function unapplied(mutant: Mutant, matches?: number): Verdict {
  const file = quote(mutant.file);
  const seen =
    matches === undefined
      ? `The mutant ${theChange(mutant)} is for ${file}, and there is no such source file.`
      : `The text that the mutant ${theChange(mutant)} replaces occurs ${matches} times in ${file}.`;
  const step = `correct its ${matches === undefined ? '`file`' : '`find`'} in ${quote(CONFIG_FILE)}`;
  const directive = `${seen} ${sentence(matches === undefined ? step : `${step}, so that it matches exactly once`)}`;
  return {
    status: 'Pending',
    reason: 'A mutant in the config does not match exactly once.',
    coveredBy: [],
    gap: { class: doesNotApply.name, directive, step, evidence: { matches: matches ?? 0 } },
  };
}
