// Where in a file a new test goes, and what it can use there.
import type { Node } from '@babel/types';
import { spanOf, textOf, walk } from '../../../syntax';
import { contains } from '../../../text';
import { assertionIn, isTestTool } from '../read/assertions';
import type { Module } from '../read/modules';
import { declaredIn, rootOf, valuesIn } from '../read/names';
import { readTests, suitesDownTo, type Suite, type Test } from '../read/test-file';
import { endOfLine } from '../write/add-imports';
import type { Slot, TestTemplate } from './template';

const MAX_NAMES = 80;

export interface TestFileLayout {
  module: Module;
  suites: Suite[];
  tests: Test[];
  /** The imports that it uses as values. Any other may be a type, which has no value to look at. */
  imported: string[];
  /** The variables at which the subjects of its assertions start. */
  asserted: Set<string>;
}

export function layoutOf(module: Module): TestFileLayout {
  const used = valuesIn(module.program);
  const asserted = new Set<string>();
  walk(module.program, ({ node }) => {
    const { subject } =
      (node.type === 'ExpressionStatement' && assertionIn(node.expression, module.imports)) || {};
    if (subject) asserted.add(rootOf(subject) ?? '');
  });
  const imported = module.imports
    .filter(({ local, isType }) => !isType && used.has(local) && !isTestTool(local, module.imports))
    .map(({ local }) => local);
  return { module, ...readTests(module), imported, asserted };
}

export function slotAfter({ text }: Module, statement: Node | undefined, suite: Suite): Slot {
  const suites = suitesDownTo(suite)
    .slice(1)
    .map(({ title }) => title);
  if (!statement) return { offset: text.trimEnd().length, indent: '', suites };
  const { start, end } = spanOf(statement);
  return { offset: endOfLine(text, end), indent: indentAt(text, start), suites };
}

/** After a suite, unless that has hooks or declares a name in `code`. */
export function slotOutside(module: Module, suite: Suite, code: string): Slot | undefined {
  const { parent, before, after, statements } = suite;
  const words = new Set(code.match(/[\w$]+/g));
  const isNeeded =
    before.length + after.length > 0 || statements.flatMap(declaredIn).some((name) => words.has(name));
  const [first] = statements;
  const whole = first && parent?.statements.find((own) => contains(spanOf(own), spanOf(first)));
  return parent && whole && !isNeeded ? slotAfter(module, whole, parent) : undefined;
}

export function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
}

/** The suite for a test of this function: its own, or one that calls it, or a new one beside those of the others. */
export function homeOf(layout: TestFileLayout, names: string[]): { suite: Suite; slot: Slot } | undefined {
  const { module, suites, tests } = layout;
  const [file] = suites;
  const name = names.at(-1) ?? '';
  if (!file) return undefined;
  const endOf = (suite: Suite): { suite: Suite; slot: Slot } => {
    const last = tests.findLast((test) => test.suite === suite)?.statement ?? suite.statements.at(-1);
    return { suite, slot: slotAfter(module, last, suite) };
  };
  const calls = tests.filter(({ callback }) => valuesIn(callback).has(names[0] ?? ''));
  const filled = suites.filter((suite) => suite.parent && suite.statements.length > 0);
  const isNamed = (word: string) => (suite: Suite) => suite.title.replace(/^[#.]|\(\)$/g, '') === word;
  const own =
    filled.find(isNamed(name)) ??
    filled.find(isNamed(names.join('.'))) ??
    filled.find(isNamed(names[0] ?? ''));
  if (own) return endOf(own);
  const mentioning = calls.filter(({ suite }) => suite.title.split(/[^\w$]+/).includes(name));
  // The titles of several suites tell cases apart, and the new test may fit none of them.
  const shared = sharedSuite(mentioning.map(({ suite }) => suite));
  if (shared && mentioning.some(({ suite }) => suite === shared)) return endOf(shared);

  const outer = filled.filter(({ parent }) => parent === file);
  const isOnlySuite = outer.length === 1 && !tests.some(({ suite }) => suite === file);
  const isOfOther = layout.imported.some((other) => outer[0]?.title.split(/[^\w$]+/).includes(other));
  const parent = shared ?? (isOnlySuite && (!isOfOther || calls.length > 0) ? outer[0] : undefined) ?? file;
  const sibling = filled.find((suite) => suite.parent === parent);
  if (!sibling) return endOf(parent);
  const newSuite = { keyword: sibling.keyword, title: names.join('.') };
  return { suite: parent, slot: { ...slotAfter(module, parent.statements.at(-1), parent), newSuite } };
}

function sharedSuite([first, ...others]: Suite[]): Suite | undefined {
  return (
    first &&
    suitesDownTo(first).findLast((suite) => others.every((other) => suitesDownTo(other).includes(suite)))
  );
}

export function scopeOf(
  { module, imported, asserted }: TestFileLayout,
  suite: Suite,
): Pick<TestTemplate, 'hooks' | 'names' | 'watched'> {
  const chain = suitesDownTo(suite);
  const isImport = (statement: Node): boolean => module.imports.some((own) => own.statement === statement);
  const declared = chain.flatMap(({ statements }) =>
    statements.filter((own) => !isImport(own)).flatMap(declaredIn),
  );
  const names = [...new Set([...declared.toReversed(), ...imported])].slice(0, MAX_NAMES);
  const before = chain.flatMap((own) => own.before);
  const inHooks = new Set(before.flatMap((hook) => [...valuesIn(hook)]));
  const hooks = [...chain.flatMap((own) => own.after).toReversed(), ...before];
  return {
    hooks: hooks.map((hook) => textOf(module, hook)),
    names,
    watched: names.filter((name) => asserted.has(name) || (inHooks.has(name) && declared.includes(name))),
  };
}
