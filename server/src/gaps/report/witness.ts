// A witness in words, such as `fee(100) is 0, but 5 with >=`.
import { quote, shorten, splitQuoted } from '../../text';
import { contrast } from '../classes/phrases';
import type { JudgedMutant, Witness } from '../model';

const MAX_CALL = 80;
const THROW = /^throw (?:new )?/;

export type Witnessed = JudgedMutant & { gap: { witness: Witness } };

/** The first of the gap's mutants that has a witness. */
export function witnessedIn({ mutants }: { mutants: JudgedMutant[] }): Witnessed | undefined {
  return mutants.find((mutant): mutant is Witnessed => mutant.gap?.witness !== undefined);
}

/** The project's own text stands between backticks. Of a long lead-up, only the last line is given. */
export function witnessSentence({ label, status, gap: { witness } }: Witnessed): string {
  const lines = witness.call.split(/;\n/);
  const whole = lines.join('; ');
  const call = whole.length <= MAX_CALL || lines.length === 1 ? whole : `…; ${lines.at(-1)}`;
  const [throws, mutantThrows] = [witness.original, witness.mutated].map((code) => THROW.test(code));
  const [original, mutated] = contrast(...shown(witness));
  const first = throws ? `throws ${original}` : witness.original === '…' ? 'returns' : `is ${original}`;
  const other = witness.mutated === '…' ? 'something else' : mutated;
  const second = mutantThrows ? `throws ${other}` : throws ? `is ${other}` : other;
  // Where no test runs the code, it matters little what one mutant of it does.
  const contrasted = status === 'NoCoverage' ? '' : `, but ${second} ${withChange(label)}`;
  return `${quote(shorten(call, MAX_CALL))} ${first}${contrasted}`;
}

export function plainWitness(mutant: Witnessed): string {
  return splitQuoted(witnessSentence(mutant)).join('');
}

/** An error is named by its class, unless only the message differs. */
function shown({ original, mutated }: Witness): [string, string] {
  const brief = (code: string): string =>
    THROW.test(code) ? code.replace(THROW, '').replace(/\(.*/s, '') : code;
  if (brief(original) !== brief(mutated)) return [brief(original), brief(mutated)];
  return [original.replace(THROW, ''), mutated.replace(THROW, '')];
}

function withChange(label: string): string {
  if (label === 'body → {}') return 'with an empty body';
  const [, replacement] =
    /^(?:[^\w\s]+|[a-z]\w*) → ([^\w\s'"[{]+|(?!true|false|undefined)[a-z]\w*)$/.exec(label) ?? [];
  const [, dropped] = /^drop (.*)/.exec(label) ?? [];
  return dropped ? `without ${quote(dropped)}` : `with ${quote(replacement ?? label)}`;
}
