// The words for what a new test asserts.
import { plural, shorten } from '../../../text';
import { errorOf } from '../../probe/core/search/differences';
import type { Access, Check, Value } from '../../probe/core/search/protocol';
import { fieldOf, is, isSame, isUndefined } from '../../probe/core/search/values';
import { printValue, type Quoting } from './print';
import { stepsOf, type Draft } from './statements';

/** The verb is in its plain form, as after "should". */
export type Phrase = [verb: string, rest: string];

export interface Outcome {
  /** What does it, where that is not the function that the template calls. */
  subject?: string;
  phrase: Phrase;
  /** The phrase names the first argument. */
  usesInput?: boolean;
}

const MAX_VALUE = 36;
/** At the end of a chain, these only bring a result into shape for its assertion. */
const BUILT_IN_STEPS = /(?:\s*\??\.(?:map|flat|join|sort|toSorted|trim|split|slice))+$/;
const HOLDS_RESULT = /^(?:const|let|var) [^=]+= ((?!new )[\w$].*\));?$/s;

export function outcomeOf(draft: Draft, style: Quoting): Outcome {
  const {
    template,
    candidate,
    checks: [check],
  } = draft;
  if (!check) return { phrase: ['work', ''] };
  const { expected, mutated } = check;
  const steps = stepsOf(draft, style);
  const written = steps.find(({ subject }) => subject === check.subject)?.code ?? check.subject;
  const isMock = check.path.some((access) => typeof access === 'object' && access.kind !== 'header');
  // A variable that holds the result of a call stands for that call.
  const declaration = `#${template.steps.findIndex(({ declares }) => declares.join() === written)}`;
  const call = HOLDS_RESULT.exec(steps.find(({ subject }) => subject === declaration)?.code ?? '')?.[1];
  const code = (isMock ? undefined : call) ?? written;
  const own = lastNameIn(code);
  const isCall = code.endsWith(')');
  const subject = isCall && template.origin === 'test' ? own : undefined;
  if (expected.isThrown) return { subject, phrase: throwing(check, code.startsWith('await '), style) };
  if (is(expected.value, 'opaque')) return { subject, phrase: ['not throw', ''] };
  const effect = effectOf(check, code, style);
  if (effect) return { phrase: effect };

  const [first] =
    template.origin === 'call' && is(candidate.values[0], 'array') ? candidate.values[0].items : [];
  if (typeof first === 'string' && first === expected.value && check.path.length === 0)
    return { phrase: ['leave', `${brief(first, style)} unchanged`], usesInput: true };
  const [inner, value] = mainPartOf(expected.value, mutated.value, style);
  const field = [...check.path, ...inner].findLast(
    (access) => typeof access === 'string' && access !== 'length',
  );
  const text =
    check.path.at(-1) === 'length' && typeof value === 'number' ? plural(value, 'item') : brief(value, style);
  const isResult =
    template.origin === 'call' || (isCall && (template.origin === 'test' || own === template.callee));
  if (typeof field === 'string')
    return { subject, phrase: [isResult ? 'return' : 'have', named(field, value, text)] };
  if (isResult || /^(?:result|res|actual|output)$/.test(own)) return { subject, phrase: ['return', text] };
  return own === template.callee ? { phrase: ['be', text] } : { phrase: ['leave', `${own} at ${text}`] };
}

function throwing({ expected: { value }, mutated }: Check, isAsync: boolean, style: Quoting): Phrase {
  const { name = 'Error', message = '' } = errorOf(value) ?? {};
  const isByClass =
    name !== 'Error' && name !== '' && !(mutated.isThrown && errorOf(mutated.value)?.name === name);
  const kind = !isByClass ? '' : `${/^[AEIOU]/.test(name) ? 'an' : 'a'} ${name}`;
  const what = kind || (message && message.length <= MAX_VALUE ? printValue(message, style) : '');
  return isAsync ? ['reject', what && `with ${what}`] : ['throw', what];
}

/** A call to a mock, or a header. */
function effectOf(
  { path, expected: { value }, mutated }: Check,
  code: string,
  style: Quoting,
): Phrase | undefined {
  const special = path.find((access) => typeof access === 'object');
  const header = special?.kind === 'header' ? special.name : /headers\.get\(['"]([\w-]+)/.exec(code)?.[1];
  if (header) return value === null ? ['not set', header] : ['set', `${header} to ${brief(value, style)}`];
  if (!special) return undefined;
  const mock = lastNameIn(code)
    .replace(/(?<=.)(?:Spy|Mock|Stub)$|^mock(?=[A-Z])/, '')
    .replace(/^./, (first) => first.toLowerCase());
  if (special.kind === 'call-count')
    return value === 0
      ? ['not call', mock]
      : ['call', `${mock} ${value === 1 ? 'once' : `${brief(value, style)} times`}`];
  // The argument that the mutant changes says more than the first.
  const others = is(mutated.value, 'array') ? mutated.value.items : [];
  const args = is(value, 'array') ? value.items : [value];
  const first = args.find((own, at) => typeof own !== 'object' && !isSame(own, others[at])) ?? args[0];
  return ['call', first === undefined ? mock : `${mock} with ${brief(first, style)}`];
}

function named(field: string, value: Value, text: string): string {
  if (isUndefined(value) || value === null) return `no ${field}`;
  return text.startsWith('an empty ') ? `an empty ${field}` : `${field} ${text}`;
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
  let outer = code.replace(/(['"`])(?:\\.|(?!\1).)*\1/g, '');
  while (/\([^()]*\)/.test(outer)) outer = outer.replace(/\([^()]*\)/g, '');
  return (
    outer
      .replace(BUILT_IN_STEPS, '')
      .match(/[A-Za-z_$][\w$]*/g)
      ?.at(-1) ?? 'result'
  );
}

export function brief(value: Value, style: Quoting): string {
  if (value === '') return 'an empty string';
  if (is(value, 'array') && value.items.length === 0) return 'an empty array';
  if (is(value, 'object') && value.fields.length === 0) return 'an empty object';
  if (is(value, 'new') && value.name === 'Date') return printValue(value.args[0] ?? '', style).slice(1, 11);
  const text = printValue(value, style);
  if (text.length > MAX_VALUE && is(value, 'array')) return plural(value.items.length, 'item');
  return text.length > 2 * MAX_VALUE ? shorten(text, MAX_VALUE) : text;
}
