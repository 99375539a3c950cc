// The words for the case that a new test is about.
import { splitQuoted } from '../../../text';
import { whereClause } from '../../classes/conditions';
import type { Facts } from '../../facts/facts';
import type { Mutant } from '../../model';
import type { Condition } from '../../mutants/inputs';
import type { Fields, Shape, Value } from '../../probe/core/search/protocol';
import { fieldOf, is, isSame } from '../../probe/core/search/values';
import type { Quoting } from './print';
import type { Draft } from './statements';
import { brief } from './title-outcome';

/** What is known of a mutant that a test is for. */
export type TitleFacts = Pick<Facts, 'input' | 'forced' | 'comparison'> & Pick<Mutant, 'label' | 'symbol'>;

/** A mutant differs only where one of these holds, so each is true of its witness. */
const NECESSARY = /^(?:equals|is|is-(?:true|false|undefined|omitted))$/;
const RELATIONS = new Map([
  ['<', ['is below', 'is at least']],
  ['<=', ['is at most', 'is above']],
  ['>', ['is above', 'is at most']],
  ['>=', ['is at least', 'is below']],
  ['===', ['is', 'is not']],
  ['!==', ['is not', 'is']],
]);
const MAX_NAMED = 3;
/** A longer one is left to the body of the test. */
const MAX_TEXT = 48;

/** In the code's own words, where those are the names of the test's arguments. */
export function conditionOf(
  { template, candidate }: Draft,
  { input, forced, comparison }: TitleFacts,
): string | undefined {
  const parameters = template.holes.flatMap(({ name, shape }) =>
    shape.kind === 'tuple' ? shape.items.map((own) => own.name) : name,
  );
  const isArgument = (code = ''): boolean =>
    /^[\w$.]+$/.test(code) && parameters.includes(code.split('.')[0] ?? '');
  const isPlain = (code = '0'): boolean =>
    isArgument(code) || /^(?:[A-Z][A-Z_\d]+|-?[\d.]+|(['"])[^'"]+\1)$/.test(code);
  const describe = (condition: Condition): string | undefined => {
    const { kind, code, other } = condition;
    const [, left, operator = '', right] = /^(\S+) ([<>]=?|[!=]==) (\S+)$/.exec(code) ?? [];
    const words = /^is-(?:true|false)$/.test(kind) && RELATIONS.get(operator)?.[kind === 'is-true' ? 0 : 1];
    if (words) return isArgument(left) && isPlain(right) ? `${left} ${words} ${right}` : undefined;
    if (!NECESSARY.test(kind) || !isArgument(code) || !isPlain(other)) return undefined;
    return splitQuoted(whereClause(condition))
      .join('')
      .replace(/^where /, '');
  };
  if (comparison?.differsWhen.join() === 'equal') {
    const words = describe({ kind: 'equals', code: comparison.left.code, other: comparison.right.code });
    return words && `when ${words}`;
  }
  // With more arguments, the result is not that of the condition alone.
  const given = candidate.changed.flatMap((at) =>
    is(candidate.values[at], 'array') ? candidate.values[at].items : at,
  );
  const conditions =
    given.length > 1 ? [] : forced ? [forced.otherwise] : input?.kind === 'where' ? input.conditions : [];
  const words = conditions.map(describe);
  return words.length > 0 && !words.includes(undefined) ? `when ${words.join(' and ')}` : undefined;
}

/** The arguments of the call, or the values that differ from those of the test that this one is made from. */
export function inputsOf({ template, candidate, seed }: Draft, style: Quoting, skipsFirst = false): string {
  const given = candidate.changed.flatMap((at): Fields => {
    const [hole, value] = [template.holes[at], candidate.values[at]];
    if (!hole || value === undefined || candidate.omitted.includes(hole.step)) return [];
    if (template.asWritten[at] === null) return argumentsOf(value, hole.shape);
    return changesIn(hole.name, value, hole.needsValue ? undefined : seed?.[at]);
  });
  if (given.length === 0)
    return { call: 'when called with no arguments', class: 'by default', test: '' }[template.origin];
  const isText =
    template.origin === 'call' &&
    typeof given[0]?.[1] === 'string' &&
    template.callable?.parameters.kind === 'tuple' &&
    template.callable.parameters.items[0]?.shape.kind !== 'union';
  const all = given.map(([name, value], at): Fields[0] => [
    at === 0 && (isText || given.length === 1) && !is(value, 'object') && template.origin === 'call'
      ? ''
      : name,
    value,
  ]);
  const parts = all.slice(skipsFirst ? 1 : 0).flatMap(([name, value], at, { length }): Fields => {
    // The last object holds options. The keys of any other are only data.
    const isOptions = is(value, 'object') && value.fields.length > 0 && at === length - 1;
    return isOptions ? value.fields : [[name, value]];
  });
  const short = parts.filter(([, value]) => typeof value !== 'string' || value.length <= MAX_TEXT);
  const unnamed = short.filter(([name]) => !name).map(([, value]) => brief(value, style));
  const named = short
    .filter(([name]) => name)
    .map(([name, value]) =>
      name.includes(' ') ? `${name} ${brief(value, style)}` : stateOf(name, value, style),
    );
  return [
    ...(unnamed.length > 0 ? [`${skipsFirst ? 'with' : 'for'} ${listed(unnamed)}`] : []),
    ...(named.length > 0 ? [`when ${listed(named)}`] : []),
  ].join(' ');
}

function stateOf(name: string, value: Value, style: Quoting): string {
  if (is(value, 'function')) return `${name} returns ${brief(value.returns, style)}`;
  return `${name} is ${brief(value, style).replace(/^an empty .*/, 'empty')}`;
}

function listed(all: string[]): string {
  const words = all.length > MAX_NAMED ? [...all.slice(0, 1), ...all.slice(1 - MAX_NAMED)] : all;
  return words.length > 1 ? `${words.slice(0, -1).join(', ')} and ${words.at(-1)}` : words.join('');
}

function argumentsOf(list: Value, shape: Shape): Fields {
  const parameters = shape.kind === 'tuple' ? shape.items : [];
  return is(list, 'array')
    ? list.items.map((item, at) => [parameters[at]?.name.replace(/^_+|_+$/g, '') ?? '', item])
    : [];
}

function changesIn(name: string, value: Value, before: Value | undefined): Fields {
  if (isSame(value, before)) return [];
  if (is(value, 'object') && is(before, 'object') && value.fields.length >= before.fields.length)
    return value.fields.flatMap(([key, own]) => changesIn(key, own, fieldOf(before.fields, key)));
  if (is(value, 'array') && is(before, 'array') && value.items.length === before.items.length)
    return value.items.flatMap((item, at) => changesIn(name, item, before.items[at]));
  return [[name, value]];
}
