// Names a test after what the code does, and when.
import type { Value } from '../../probe/core/search/protocol';
import { childrenOf, is, keyOf, leavesOf } from '../../probe/core/search/values';
import { partsOf } from '../../symbols';
import type { Style } from '../read/style';
import { outcomeOf, type Phrase } from './title-outcome';
import { conditionOf, inputsOf, type TitleFacts } from './title-condition';
import type { Draft } from './statements';

type Evidence = (expected: Value, mutated: Value, inputs: Value[]) => boolean;

const isBelow: Evidence = (a, b) => typeof a === 'number' && typeof b === 'number' && a < b;
const isAbove: Evidence = (a, b, inputs) => isBelow(b, a, inputs);
const isOtherCase: Evidence = (a, b) =>
  typeof a === 'string' && typeof b === 'string' && a.toLowerCase() === b.toLowerCase();
const partsIn = (value: Value): string =>
  keyOf((typeof value === 'string' ? value.split('') : childrenOf(value).map(keyOf)).toSorted());
const isReordered: Evidence = (a, b) =>
  (typeof a === 'string' || is(a, 'array')) && partsIn(a) === partsIn(b);
const isPadded: Evidence = (_, __, inputs) =>
  inputs.flatMap(leavesOf).some((own) => typeof own === 'string' && own !== own.trim());
const holdsList = (value: Value): boolean =>
  (is(value, 'array') && value.items.length > 1) || childrenOf(value).some(holdsList);
const hasSeveral: Evidence = (_, __, inputs) => inputs.flatMap(childrenOf).some(holdsList);

/** What a call of a built-in is there for, by the label of its mutant, and how the values of a test show that. */
const PURPOSES = new Map<string, [Evidence, ...Phrase]>([
  ['floor → ceil', [isBelow, 'round', 'down']],
  ['ceil → floor', [isAbove, 'round', 'up']],
  ['toUpperCase → toLowerCase', [isOtherCase, 'convert', 'to upper case']],
  ['toLowerCase → toUpperCase', [isOtherCase, 'convert', 'to lower case']],
  ['padStart → padEnd', [isReordered, 'pad', 'on the left']],
  ['padEnd → padStart', [isReordered, 'pad', 'on the right']],
  ['drop .trim()', [isPadded, 'ignore', 'surrounding whitespace']],
  ['drop .sort()', [isReordered, 'sort', 'the items']],
  ['drop .toSorted()', [isReordered, 'sort', 'the items']],
  ['push → unshift', [isReordered, 'keep', 'the items in order']],
  ['find → findLast', [hasSeveral, 'take', 'the first of several matches']],
  ['findIndex → findLastIndex', [hasSeveral, 'take', 'the first of several matches']],
]);

/** The best first. A later one is for when an earlier one is taken. */
export function titlesFor(draft: Draft, facts: TitleFacts[], style: Style): string[] {
  const { slot, callee = '' } = draft.template;
  const quoting = { quote: style.quote === '"' ? "'" : '"' };
  const { subject = callee, phrase, usesInput } = outcomeOf(draft, quoting);
  const words = ([verb, rest]: Phrase): string =>
    `${style.saysShould ? `should ${verb}` : conjugated(verb)} ${rest}`.trim();
  const own = facts.filter(({ symbol }) => partsOf(symbol).at(-1) === subject.split('.').at(-1));
  const [purpose] = own.map((one) => purposeOf(one, draft)).filter(Boolean);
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

function purposeOf({ label, input }: TitleFacts, { checks: [check], candidate }: Draft): Phrase | undefined {
  const sought = input?.kind === 'where' ? input.conditions[0]?.other : undefined;
  if (/^(?:lastI|i)ndexOf →/.test(label) && sought && /^['"]/.test(sought))
    return ['go', `by the ${label.startsWith('last') ? 'last' : 'first'} ${sought} where there are several`];
  const purpose = PURPOSES.get(label);
  if (!purpose || !check) return undefined;
  const [shows, ...phrase] = purpose;
  return shows(check.expected.value, check.mutated.value, candidate.values) ? phrase : undefined;
}

function conjugated(verb: string): string {
  if (verb.startsWith('not ')) return `does ${verb}`;
  return { have: 'has', go: 'goes', be: 'is' }[verb] ?? `${verb}s`;
}
