// Names a test after what the code does, and when.
import { shorten, splitQuoted } from '../../../text';
import { whereClause } from '../../classes/conditions';
import type { Facts } from '../../facts/facts';
import type { Condition } from '../../mutants/inputs';
import { errorOf } from '../../probe/core/search/differences';
import type { Access, Check, Fields, Shape, Value } from '../../probe/core/search/protocol';
import { fieldOf, is, isSame, isUndefined } from '../../probe/core/search/values';
import type { Style } from '../read/style';
import { printValue, type Quoting } from './print';
import { stepsOf, type Draft } from './statements';

/** What is known of a mutant that a test is for. */
export type TitleFacts = Pick<Facts, 'input' | 'forced' | 'comparison' | 'code'>;

const MAX_VALUE = 36;

/** The best first. A later one is for when an earlier one is taken. */
export function titlesFor(draft: Draft, facts: TitleFacts[], style: Style): string[] {
  const { template, checks } = draft;
  const quoting = { quote: style.quote === '"' ? "'" : '"' };
  const [verb, rest] = outcomeOf(draft, checks[0], quoting);
  const isNegative = verb.startsWith('not ');
  const conjugated = isNegative ? `does ${verb}` : verb === 'have' ? 'has' : `${verb}s`;
  const outcome = `${style.saysShould ? `should ${verb}` : conjugated}${rest && ` ${rest}`}`;
  const { callee = '' } = template;
  const around = [...template.slot.suites, template.slot.newSuite?.title ?? ''].flatMap((title) =>
    title.split(/[^\w$]+/),
  );
  const lead = around.includes(callee.split('.').at(-1) ?? '') || !callee ? '' : `${callee} `;
  const inputs = inputsOf(draft, quoting);
  const conditions = [facts.map((own) => conditionOf(draft, own)).find(Boolean), inputs].filter(
    (words) => words !== undefined,
  );
  return conditions.map((words) => `${lead}${outcome} ${words}`.trim());
}

function outcomeOf(draft: Draft, check: Check | undefined, style: Quoting): [verb: string, rest: string] {
  if (!check) return ['work', ''];
  const { subject, expected, mutated } = check;
  const code = stepsOf(draft, style).find((step) => step.subject === subject)?.code ?? subject;
  if (expected.isThrown) {
    const { name = 'Error' } = errorOf(expected.value) ?? {};
    const article = /^[AEIOU]/.test(name) ? 'an' : 'a';
    if (code.startsWith('await ')) return ['reject', name === 'Error' ? '' : `with ${article} ${name}`];
    return ['throw', name === 'Error' ? '' : `${article} ${name}`];
  }
  if (is(expected.value, 'opaque')) return ['not throw', ''];
  const own = lastNameIn(code);
  const call = check.path.find((access) => typeof access === 'object' && access.kind !== 'header');
  if (call) return callOutcome(own, call, expected.value, style);
  const header =
    check.path.find((access) => typeof access === 'object' && access.kind === 'header')?.name ??
    /headers\.get\(['"]([\w-]+)/.exec(code)?.[1];
  if (header)
    return expected.value === null
      ? ['not set', header]
      : ['set', `${header} to ${brief(expected.value, style)}`];

  const [inner, value] = mainPartOf(expected.value, mutated.value, style);
  const field = [...check.path, ...inner].findLast((access) => typeof access === 'string');
  const isResult =
    draft.template.origin === 'call' ||
    own === draft.template.callee ||
    /^(?:result|res|actual)$/.test(own) ||
    draft.template.steps.length === 1;
  const name = field ?? (isResult ? undefined : own);
  if (name === undefined) return ['return', brief(value, style)];
  if (isUndefined(value) || value === '' || value === null)
    return [isResult ? 'return' : 'have', `no ${name}`];
  return [isResult ? 'return' : 'have', `${name} ${brief(value, style)}`];
}

function callOutcome(name: string, access: Access, value: Value, style: Quoting): [string, string] {
  if (typeof access === 'object' && access.kind === 'call-count')
    return value === 0
      ? ['not call', name]
      : ['call', `${name} ${value === 1 ? 'once' : `${printValue(value, style)} times`}`];
  const [first] = is(value, 'array') ? value.items : [value];
  return ['call', first === undefined ? name : `${name} with ${brief(first, style)}`];
}

/** Of a value that is too long for a title, the field that the mutant changes. */
function mainPartOf(value: Value, mutated: Value, style: Quoting): [Access[], Value] {
  if (!is(value, 'object') || printValue(value, style).length <= MAX_VALUE) return [[], value];
  const others = is(mutated, 'object', 'instance') ? mutated.fields : [];
  const [name, own] = value.fields.find(([key, field]) => !isSame(field, fieldOf(others, key))) ?? [];
  if (name === undefined || own === undefined) return [[], value];
  const [path, part] = mainPartOf(own, fieldOf(others, name) ?? null, style);
  return [[name, ...path], part];
}

/** `total` for `await cart.total(coupon)`. */
function lastNameIn(code: string): string {
  let outer = code;
  while (/\([^()]*\)/.test(outer)) outer = outer.replace(/\([^()]*\)/g, '');
  return outer.match(/[A-Za-z_$][\w$]*/g)?.at(-1) ?? 'result';
}

function brief(value: Value, style: Quoting): string {
  if (value === '') return 'an empty string';
  if (is(value, 'array') && value.items.length === 0) return 'an empty array';
  if (is(value, 'object') && value.fields.length === 0) return 'an empty object';
  const text = printValue(value, style);
  if (text.length > MAX_VALUE && is(value, 'array'))
    return `${value.items.length} item${value.items.length > 1 ? 's' : ''}`;
  return text.length > 2 * MAX_VALUE ? shorten(text, MAX_VALUE) : text;
}

/** A mutant differs only where one of these holds, so each is true of its witness. */
const NECESSARY =
  /^(?:equals|is|is-(?:true|false|truthy|falsy|undefined|omitted|fractional)|has-outer-spaces)$/;
const RELATIONS: Record<string, [holds: string, fails: string] | undefined> = {
  '<': ['is below', 'is at least'],
  '<=': ['is at most', 'is above'],
  '>': ['is above', 'is at most'],
  '>=': ['is at least', 'is below'],
  '===': ['is', 'is not'],
  '!==': ['is not', 'is'],
};

/** In the code's own words, where those are the names of the test's arguments. */
function conditionOf({ template }: Draft, { input, forced, comparison }: TitleFacts): string | undefined {
  const parameters = template.holes.flatMap(({ name, shape }) =>
    shape.kind === 'tuple' ? shape.items.map((own) => own.name) : name,
  );
  const isArgument = (code = ''): boolean =>
    /^[\w$.]+$/.test(code) && parameters.includes(code.split('.')[0] ?? '');
  const isPlain = (code = ''): boolean =>
    isArgument(code) || /^(?:[A-Z][A-Z_\d]+|-?[\d.]+|(['"])[^'"]*\1)$/.test(code);
  const describe = (condition: Condition): string | undefined => {
    const [, left, operator = '', right] = /^(\S+) ([<>]=?|[!=]==) (\S+)$/.exec(condition.code) ?? [];
    const words = RELATIONS[operator]?.[condition.kind === 'is-true' ? 0 : 1];
    if (words && /^is-(?:true|false)$/.test(condition.kind))
      return isArgument(left) && isPlain(right) ? `${left} ${words} ${right}` : undefined;
    if (!NECESSARY.test(condition.kind) || !isArgument(condition.code) || !isPlain(condition.other ?? '0'))
      return undefined;
    if (/^is-(?:truthy|falsy)$/.test(condition.kind)) return undefined;
    return splitQuoted(whereClause(condition))
      .join('')
      .replace(/^where /, '');
  };
  const isBoundary = comparison?.differsWhen.join() === 'equal';
  const conditions: Condition[] = isBoundary
    ? [{ kind: 'equals', code: comparison.left.code, other: comparison.right.code }]
    : forced
      ? [forced.otherwise]
      : input?.kind === 'where'
        ? input.conditions
        : [];
  const words = conditions.map(describe);
  return words.length > 0 && !words.includes(undefined) ? `when ${words.join(' and ')}` : undefined;
}

/** The arguments of the call, or the values that differ from the test that this one is made from. */
function inputsOf({ template, candidate }: Draft, style: Quoting): string {
  const named = candidate.changed.flatMap((at): Fields => {
    const [hole, value] = [template.holes[at], candidate.values[at]];
    if (!hole || value === undefined || candidate.omitted.includes(hole.step)) return [];
    return template.asWritten[at] === null ? argumentsOf(value, hole.shape) : [[hole.name, value]];
  });
  if (named.length === 0) return template.origin === 'call' ? 'with no arguments' : '';
  const flat = named.flatMap(([name, value]): Fields =>
    is(value, 'object') &&
    value.fields.length > 0 &&
    (name || named.length > 1 || printValue(value, style).length > MAX_VALUE)
      ? value.fields
      : [[name, value]],
  );
  const words = flat.slice(0, 3).map(([name, value], at) => {
    const isFirstText =
      at === 0 && template.origin === 'call' && typeof value === 'string' && !is(named[0]?.[1], 'object');
    if (name && (value === '' || isUndefined(value)) && !isFirstText)
      return `${value === '' ? 'an empty' : 'an undefined'} ${name}`;
    return name && !isFirstText ? `${name} ${brief(value, style)}` : brief(value, style);
  });
  const [first, ...others] = words;
  return `for ${first}${others.length > 0 ? ` with ${others.join(' and ')}` : ''}`;
}

function argumentsOf(list: Value, shape: Shape): Fields {
  const parameters = shape.kind === 'tuple' ? shape.items : [];
  return is(list, 'array')
    ? list.items.map((item, at) => [parameters[at]?.name.replace(/^_+|_+$/g, '') ?? '', item])
    : [];
}
