// The statements of a new test: the steps that it needs, and its assertions.
import type { Candidate, Check, Outcome, Value } from '../../probe/core/search/protocol';
import { is, isSame, OPAQUE } from '../../probe/core/search/values';
import type { TestTemplate } from '../templates/template';
import { assertionFor, type AssertionOptions } from './assertions';
import { printValue, type Quoting } from './print';

/** A test that is yet to be written. */
export interface Draft {
  template: TestTemplate;
  candidate: Candidate;
  outcome: Outcome;
  checks: Check[];
  /** What the test that it is made from has in the holes. */
  seed?: Value[];
}

export interface DraftStep {
  /** Its key in the outcome. */
  subject: string;
  code: string;
  isExpression: boolean;
}

/** Up to the last that is checked. A variable that nothing reads gives way to its value. */
export function stepsOf({ template, candidate, outcome, checks }: Draft, style: Quoting): DraftStep[] {
  const stepOf = (subject: string): number =>
    subject.startsWith('#') ? Number(subject.slice(1)) : template.steps.length;
  const last = Math.max(...checks.map(({ subject }) => stepOf(subject)));
  const read = new Set(checks.map(({ subject }) => subject.split('.')[0]));
  const needed = new Set<number>();
  const steps: DraftStep[] = [];
  for (const [at, { kind, declares, needs }] of [...template.steps.entries()].toReversed()) {
    if (at > last || candidate.omitted.includes(at)) continue;
    const subject = `#${at}`;
    const text = (template.code[at] ?? [])
      .map((part) => (typeof part === 'string' ? part : holeCode(template, candidate, part, style)))
      .join('');
    const isUnread = kind === 'declaration' && !needed.has(at) && !declares.some((name) => read.has(name));
    const value = isUnread ? /^(?:const|let|var) [^=]+= (.*?);?$/s.exec(text)?.[1] : undefined;
    const code = value ?? `${outcome[subject]?.isPromised ? 'await ' : ''}${text}`;
    const isExpression = value !== undefined || kind === 'action' || kind === 'query';
    // Without a call, it has no effect.
    if ((isExpression && !read.has(subject) && !code.includes('(')) || (isUnread && value === undefined))
      continue;
    for (const other of needs) needed.add(other);
    steps.unshift({ subject, code, isExpression });
  }
  return steps;
}

function holeCode(
  { asWritten }: TestTemplate,
  { values, changed }: Candidate,
  index: number,
  style: Quoting,
): string {
  const [code, value = OPAQUE] = [asWritten[index], values[index]];
  if (typeof code === 'string') return changed.includes(index) ? printValue(value, style) : code;
  return is(value, 'array') ? value.items.map((item) => printValue(item, style)).join(', ') : '';
}

export function statementsOf(draft: Draft, options: AssertionOptions): string[] {
  const { semicolon } = options.style;
  const checks = distinct(draft.checks);
  const statement = (code: string): string =>
    `${!semicolon && /^[([`]/.test(code) ? ';' : ''}${code}${semicolon}`;
  const assertions = (subject: string, code: string): string[] =>
    checks
      .filter((check) => check.subject === subject)
      .map((check) => statement(assertionFor(code, check, options)));
  const taken = new Set([...options.names, ...draft.template.steps.flatMap(({ declares }) => declares)]);

  const lines = stepsOf(draft, options.style).flatMap(({ subject, code, isExpression }) => {
    if (!isExpression)
      return /[;}]$/.test(code) && !/^(?:const|let|var)\b.*\}$/s.test(code) ? code : code + semicolon;
    const own = checks.filter((check) => check.subject === subject);
    const result = draft.outcome[subject];
    if (own.length === 0 && result?.isThrown) {
      const check = { subject, path: [], expected: result, mutated: { value: OPAQUE }, rank: 0 };
      return statement(assertionFor(code, check, options));
    }
    if (own.length === 0) return statement(code);
    const needsName =
      code.includes('(') && (own.length > 1 || (own[0]?.path.length !== 0 && code.startsWith('await ')));
    if (!needsName) return assertions(subject, code);
    const name =
      ['result', 'actual', 'value'].find((other) => !taken.has(other)) ?? `result${subject.slice(1)}`;
    taken.add(name);
    return [statement(`const ${name} = ${code}`), ...assertions(subject, name)];
  });
  const variables = new Set(
    checks.map(({ subject }) => subject).filter((subject) => !subject.startsWith('#')),
  );
  return [...lines, ...[...variables].flatMap((name) => assertions(name, name))];
}

/** Leaves out a check that another on the same value implies. */
export function distinct(checks: Check[]): Check[] {
  const strength = ({ expected, mutated }: Check): number =>
    is(expected.value, 'opaque') ? 0 : expected.isThrown && mutated.isThrown ? 2 : 1;
  const kept: Check[] = [];
  for (const check of checks.toSorted((a, b) => strength(b) - strength(a) || a.path.length - b.path.length)) {
    const implies = ({ subject, path }: Check): boolean =>
      subject === check.subject && (strength(check) === 0 || isSame(path, check.path.slice(0, path.length)));
    if (!kept.some(implies)) kept.push(check);
  }
  return checks.filter((check, at) => kept.includes(check) && checks.indexOf(check) === at);
}
