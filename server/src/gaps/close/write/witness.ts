import type { Witness } from '../../model';
import { errorOf } from '../../probe/core/search/differences';
import type { Check, Result } from '../../probe/core/search/protocol';
import { accessed } from './assertions';
import { withEnumMembers } from './enums';
import { printString, printValue } from './print';
import { stepsOf, type Draft } from './statements';

const STYLE = { quote: "'" };

/** The statements that lead up to the call are on lines before it. */
export function witnessOf(draft: Omit<Draft, 'checks'>, check: Check): Witness {
  const steps = stepsOf(withEnumMembers({ ...draft, checks: [check] }).draft, STYLE);
  const own = steps.find(({ subject }) => subject === check.subject);
  const before = steps.filter((step) => step !== own).map(({ code }) => code.replace(/;?$/, ';'));
  return {
    call: [...before, accessed(own?.code ?? check.subject, check.path, STYLE)].join('\n'),
    original: sourceOf(check.expected),
    mutated: sourceOf(check.mutated),
  };
}

function sourceOf({ value, isThrown }: Result): string {
  const error = isThrown ? errorOf(value) : undefined;
  if (error)
    return `throw new ${error.name}(${error.message === undefined ? '…' : printString(error.message, STYLE)})`;
  return `${isThrown ? 'throw ' : ''}${printValue(value, STYLE)}`;
}
