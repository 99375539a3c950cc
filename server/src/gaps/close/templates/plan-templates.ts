// Finds the templates of one test file, and writes them into its text.
import type { CallExpression, Node } from '@babel/types';
import { groupBy } from '../../../group-by';
import { spanOf, walk } from '../../../syntax';
import { applyEdits, type Edit } from '../../../text';
import type { Capabilities } from '../../runners/runner';
import { callablesIn, type Callable } from '../read/callables';
import { nameOf } from '../read/imports';
import { Modules } from '../read/modules';
import { hasCast, pathOf } from '../read/names';
import { mockObjectIn, styleOf } from '../read/style';
import type { Subject } from '../read/subjects';
import type { Test } from '../read/test-file';
import { importEdits, toolImports } from '../write/add-imports';
import { templateOfCall, templateOfClass } from './from-exports';
import { templateOfTest, type ParameterFinder } from './from-test';
import { harnessFor, prologueFor, reportingArguments } from './harness';
import { callableNamed, isSameCallable, referenceTo } from './references';
import { layoutOf, type TestFileLayout } from './slots';
import type { TestTemplate } from './template';

/** A test file, or one that is yet to be made after the `model` of another. */
export interface Destination {
  file: string;
  text: string;
  model?: { file: string; text: string };
}

export interface CoveringTest {
  title: string;
  /** Those of the subject that it reaches. */
  switches: number[];
}

export interface TemplateRequest extends Destination {
  root: string;
  capabilities: Capabilities;
  firstId: number;
  /** `tests` are those of the file that run the subject. If it `isHome`, new calls to it belong here. */
  subjects: (Pick<Subject, 'entries' | 'callables'> & { tests: CoveringTest[]; isHome: boolean })[];
}

export interface TemplatePlan {
  templates: TestTemplate[];
  served: string;
  /** For each subject of the request, the ids of the templates that may run it. */
  idsBySubject: number[][];
}

/** For each subject. */
const MAX_TESTS = 8;
const MAX_CALLEES = 60;

export function planTemplates(request: TemplateRequest): TemplatePlan | undefined {
  const { file, text, subjects, capabilities } = request;
  const modules = new Modules(request.root);
  const module = modules.read(file, text);
  const model = request.model ? modules.read(request.model.file, request.model.text) : module;
  if (!module || !model) return undefined;
  const layout = layoutOf(module);
  const templates: TestTemplate[] = [];
  const add = (template: Omit<TestTemplate, 'id'> | undefined): TestTemplate | undefined =>
    template && templates[templates.push({ ...template, id: request.firstId + templates.length }) - 1];

  const edits: Edit[] = [];
  for (const [name, calls] of [...callsByCallee(layout)].slice(0, MAX_CALLEES)) {
    const names = name.split('.');
    const template = add(
      templateOfCall(layout, { names, imports: [] }, callableNamed(modules, module, names)),
    );
    for (const call of template ? calls : []) {
      const end = call.arguments.at(-1)?.end ?? spanOf(call).end - 1;
      edits.push(...reportingArguments(call.arguments[0]?.start ?? end, end, template?.id ?? 0));
    }
  }
  const called = templates.map(({ id }) => id);
  const templateFor = (entry: Callable, all: Callable[]): TestTemplate | undefined => {
    const known = templates.find(({ callable }) => isSameCallable(callable, entry));
    const reference = known ? undefined : referenceTo(modules, module, model, entry);
    if (!reference) return known;
    if (entry.kind !== 'function') return add(templateOfClass(layout, reference, entry, all));
    return add(
      templateOfCall(layout, { ...reference, names: [...reference.names, ...entry.path.slice(1)] }, entry),
    );
  };

  const parameterOf = parameterFinder(
    modules,
    layout,
    subjects.flatMap(({ callables }) => callables),
  );
  const spyOn = mockObjectIn(text)?.concat('.spyOn');
  const ofTests = new Map<Test, TestTemplate | undefined>();
  const idsBySubject = subjects.map(({ entries, callables, tests: covering, isHome }) => {
    const tests = testsAmong(layout.tests, covering);
    for (const test of tests)
      if (!ofTests.has(test)) ofTests.set(test, add(templateOfTest(layout, test, parameterOf, spyOn)));
    const own = [
      ...(isHome ? entries : []).map((entry) => templateFor(entry, callables)),
      ...tests.map((test) => ofTests.get(test)),
    ];
    return [...new Set([...own.flatMap((template) => template?.id ?? []), ...called])];
  });

  const style = styleOf(model, request.model ? layoutOf(model).tests : layout.tests, capabilities);
  const imports = [
    ...toolImports([style.keyword], module, model),
    ...templates.flatMap((own) => own.imports),
  ];
  edits.unshift(
    ...importEdits(module, model, imports, style),
    ...layout.tests.flatMap((test) => prologueFor(test, ofTests.get(test))),
  );
  edits.push(...templates.map((template) => harnessFor(template, style.keyword, capabilities)));
  return { templates, served: applyEdits(text, edits), idsBySubject };
}

/** The calls of what the file imports. One that the types forbid shows no value to start from. */
function callsByCallee({ module, imported }: TestFileLayout): Map<string, CallExpression[]> {
  const excused = new Set(
    module.comments.flatMap(({ value, loc }) =>
      /@ts-(?:expect-error|ignore)/.test(value) && loc ? loc.end.line + 1 : [],
    ),
  );
  const calls: CallExpression[] = [];
  walk(module.program, ({ node }) => {
    if (node.type === 'CallExpression' && !hasCast(node) && !excused.has(node.loc?.start.line ?? 0))
      calls.push(node);
  });
  return groupBy(calls, ({ callee }) => {
    const names = pathOf(callee) ?? [];
    return imported.includes(names[0] ?? '') && !names[1]?.startsWith('mock') ? [names.join('.')] : [];
  });
}

/** The shortest, and each that is the shortest to reach some switch. A computed title may be any that no test has. */
function testsAmong(tests: Test[], covering: CoveringTest[]): Test[] {
  const size = ({ callback }: Test): number => spanOf(callback).end - spanOf(callback).start;
  const sorted = tests.toSorted((a, b) => size(a) - size(b));
  const reached = new Set<number>();
  const named = sorted
    .filter((test) => covering.some(({ title }) => title === test.title))
    .filter((test, at) => {
      const known = reached.size;
      for (const own of covering)
        if (own.title === test.title) own.switches.forEach((number) => reached.add(number));
      return at < MAX_TESTS || reached.size > known;
    });
  const hasComputed = covering.some(({ title }) => !tests.some((test) => test.title === title));
  return [...named, ...sorted.filter(({ title }) => title === undefined && hasComputed).slice(0, MAX_TESTS)];
}

function parameterFinder(modules: Modules, { module }: TestFileLayout, known: Callable[]): ParameterFinder {
  return (callee: Node, index: number) => {
    const method = callee.type === 'MemberExpression' ? nameOf(callee.property) : undefined;
    const declared = callee.type === 'Identifier' ? modules.lookUp(module, callee.name, false) : undefined;
    const [helper] = declared ? callablesIn(modules, declared, '') : [];
    const { parameters } =
      callableNamed(modules, module, pathOf(callee) ?? []) ??
      helper ??
      known.find(({ kind, path }) => kind === 'method' && path[1] === method) ??
      {};
    return parameters?.kind === 'tuple' ? parameters.items[index] : undefined;
  };
}
