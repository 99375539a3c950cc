// Names a test after what the code does, and when.
import type { Value } from '../../probe/core/search/protocol';
import { is } from '../../probe/core/search/values';
import { partsOf } from '../../symbols';
import type { Style } from '../read/style';
import { outcomeOf, type Phrase } from './title-outcome';
import { conditionOf, inputsOf, type TitleFacts } from './title-condition';
import type { Draft } from './statements';

/** What a call of a built-in is there for, by the label of its mutant, and in which kind of result that shows. */
const PURPOSES = new Map<string, [result: string, ...Phrase]>([
  ['floor → ceil', ['number', 'round', 'down']],
  ['ceil → floor', ['number', 'round', 'up']],
  ['toUpperCase → toLowerCase', ['string', 'convert', 'to upper case']],
  ['toLowerCase → toUpperCase', ['string', 'convert', 'to lower case']],
  ['padStart → padEnd', ['string', 'pad', 'on the left']],
  ['padEnd → padStart', ['string', 'pad', 'on the right']],
  ['drop .trim()', ['any', 'ignore', 'surrounding whitespace']],
  ['drop .sort()', ['array', 'sort', 'the items']],
  ['drop .toSorted()', ['array', 'sort', 'the items']],
  ['push → unshift', ['array', 'keep', 'the items in order']],
  ['find → findLast', ['any', 'take', 'the first of several matches']],
  ['findIndex → findLastIndex', ['any', 'take', 'the first of several matches']],
]);

/** The best first. A later one is for when an earlier one is taken. */
export function titlesFor(draft: Draft, facts: TitleFacts[], style: Style): string[] {
  const { slot, callee = '' } = draft.template;
  const quoting = { quote: style.quote === '"' ? "'" : '"' };
  const { subject = callee, phrase, usesInput } = outcomeOf(draft, quoting);
  const words = ([verb, rest]: Phrase): string =>
    `${style.saysShould ? `should ${verb}` : conjugated(verb)} ${rest}`.trim();
  const own = facts.filter(({ symbol }) => partsOf(symbol).at(-1) === subject.split('.').at(-1));
  const [purpose] = own.map((one) => purposeOf(one, draft.checks[0]?.expected.value)).filter(Boolean);
  const condition = facts.map((one) => conditionOf(draft, one)).find(Boolean);
  const inputs = inputsOf(draft, quoting, usesInput);
  const titles = [
    purpose && words(purpose),
    condition && `${words(phrase)} ${condition}`,
    `${words(phrase)} ${inputs}`.trim(),
  ].flatMap((title) => title ?? []);

  const around = [...slot.suites, slot.newSuite?.title ?? ''].flatMap((title) => title.split(/[^\w$]+/));
  const named = titles.map((title) => `${subject} ${title}`.trim());
  return around.includes(subject.split('.').at(-1) ?? '') ? [...titles, ...named] : named;
}

function purposeOf({ label, input }: TitleFacts, result: Value | undefined): Phrase | undefined {
  const sought = input?.kind === 'where' ? input.conditions[0]?.other : undefined;
  if (/^(?:lastI|i)ndexOf →/.test(label) && sought && /^['"]/.test(sought))
    return ['go', `by the ${label.startsWith('last') ? 'last' : 'first'} ${sought} where there are several`];
  const [kind, ...phrase] = PURPOSES.get(label) ?? ['', '', ''];
  return ['any', is(result, 'array') ? 'array' : typeof result].includes(kind) ? phrase : undefined;
}

function conjugated(verb: string): string {
  if (verb.startsWith('not ')) return `does ${verb}`;
  return { have: 'has', go: 'goes', be: 'is' }[verb] ?? `${verb}s`;
}
