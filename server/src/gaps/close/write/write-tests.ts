// Puts new tests into the text of their file.
import { groupBy } from '../../../group-by';
import { applyEdits, type Edit, type Span } from '../../../text';
import { insertAt } from '../../mutants/change';
import { Modules } from '../read/modules';
import { mockObjectIn, styleOf, type RunnerStyle, type Style } from '../read/style';
import { readTests } from '../read/test-file';
import type { Destination } from '../templates/plan-templates';
import { referenceTo } from '../templates/references';
import type { Slot } from '../templates/template';
import { importEdits, toolImports } from './add-imports';
import { clearing } from './assertions';
import { withEnumMembers } from './enums';
import { indented, printString } from './print';
import { statementsOf, type Draft } from './statements';
import { titlesFor } from './title';
import type { TitleFacts } from './title-condition';

export interface WriteRequest extends Destination {
  root: string;
  runner: RunnerStyle;
  /** `isOptional`: reads the parts of a result with `?.`. `clearsMocks`: those that it checks, before all else. */
  drafts: (Draft & { facts: TitleFacts[]; isOptional: boolean; clearsMocks: boolean })[];
}

export interface WrittenTests {
  text: string;
  /** For each draft. A title is unique in its file. */
  tests: { title: string; span: Span }[];
}

export function writeTests(request: WriteRequest): WrittenTests {
  const modules = new Modules(request.root);
  const module = modules.read(request.file, request.text);
  const model = request.model ? modules.read(request.model.file, request.model.text) : module;
  if (!module || !model) throw new Error(`${request.file} was parsed before, and does not parse now.`);
  const { tests, suites } = readTests(model);
  const style = styleOf(model, tests, request.runner);
  const taken = new Set(request.model ? [] : tests.map(({ title }) => title));
  const suiteKeyword = request.model && suites[1]?.keyword;
  const typedBy = /\.[cm]?tsx?$/.test(request.file) ? mockObjectIn(request.text) : undefined;

  const written = request.drafts.map((plain) => {
    const { draft, enums } = withEnumMembers(plain);
    const enumImports = enums.flatMap(
      ({ file, name }) =>
        referenceTo(modules, module, model, { file, path: [name], localName: name })?.imports ?? [],
    );
    const [slot, { callee }] = [slotFor(draft), draft.template];
    const newSuite = suiteKeyword && callee ? { keyword: suiteKeyword, title: callee } : slot.newSuite;
    const placed = { ...draft, template: { ...draft.template, slot: { ...slot, newSuite } } };
    const titles = titlesFor(placed, draft.facts, style);
    let title = titles.find((other) => !taken.has(other));
    for (let count = 2; title === undefined || taken.has(title); count++)
      title = `${titles.at(-1)} (${count})`;
    taken.add(title);
    const indent = slot.indent + (newSuite ? style.indent : '');
    return {
      ...placed.template,
      imports: [...placed.template.imports, ...enumImports],
      title,
      code: indented(testCode(placed, title, style, indent.length, typedBy), indent),
    };
  });

  const edits: Edit[] = [];
  for (const own of groupBy(written, ({ slot }) => [`${slot.offset} ${slot.newSuite?.title}`]).values()) {
    const { offset = 0, indent = '', newSuite } = own[0]?.slot ?? {};
    const code = own.map((test) => test.code).join('\n\n');
    const head =
      newSuite &&
      `${indent}${newSuite.keyword}(${printString(newSuite.title, style)}, ${callback(style, '', false)}`;
    const text = head ? `${head}\n${code}\n${indent}})${style.semicolon}` : code;
    edits.push(insertAt(offset, `\n\n${text}`.replaceAll('\n', style.newline)));
  }
  const added = edits.map(({ text }) => text).join('');
  const { receiver, equal, deepEqual } = style.assertions;
  const tools = [
    suites[1]?.keyword ?? '',
    style.keyword,
    ...(receiver ? [receiver.split('.')[0] ?? ''] : [equal, deepEqual, ...OTHER_ASSERTS]),
  ];
  const used = tools.filter(
    (name) => name && new RegExp(`(?<![\\w.$])${name}[.(]`).test(added) && name !== contextOf(style),
  );
  const imports = [...toolImports(used, module, model), ...written.flatMap((own) => own.imports)];
  const text = applyEdits(module.text, [...importEdits(module, model, imports, style), ...edits]);
  const whole = request.model ? text.trimStart() + style.newline : text;
  return {
    text: whole,
    tests: written.map(({ title, code }) => {
      const own = code.replaceAll('\n', style.newline);
      const start = whole.indexOf(own);
      return { title, span: { start, end: start + own.length } };
    }),
  };
}

/** A test that expects an error does not go in a suite of what is valid, nor the other way round. */
function slotFor({ template: { slot, outerSlot }, checks }: Draft): Slot {
  const title = slot.suites.at(-1) ?? '';
  const saysValid = /\b(?:not|never|no) (?:throw|fail|error)|n't (?:throw|fail)|\bvalid\b|\bsucce/i.test(
    title,
  );
  const saysThrows = !saysValid && /\b(?:throw|reject)s?\b/i.test(title);
  return ((checks.some(({ expected }) => expected.isThrown) ? saysValid : saysThrows) && outerSlot) || slot;
}

const OTHER_ASSERTS = ['strictEqual', 'throws', 'rejects', 'doesNotThrow', 'doesNotReject'];

function testCode(
  draft: WriteRequest['drafts'][0],
  title: string,
  style: Style,
  column: number,
  typedBy: string | undefined,
): string {
  const { context, names } = draft.template;
  const room = style.width - column - style.indent.length;
  const resets = new Set(
    draft.checks.flatMap((check) => (draft.clearsMocks && clearing(check, typedBy)) || []),
  );
  const body = [
    ...Array.from(resets, (code) => code + style.semicolon),
    ...statementsOf(draft, { style, room, names, isOptional: draft.isOptional }),
  ].join('\n');
  const usesContext = context?.names.some((name) =>
    new RegExp(`(?<![\\w.$])${name.replaceAll('$', '\\$')}\\b`).test(body),
  );
  const parameter = (usesContext ? context?.code : undefined) ?? contextOf(style) ?? '';
  const head = callback(
    { ...style, usesFunctionKeyword: style.usesFunctionKeyword || /\bthis\b/.test(body) },
    parameter,
    /\bawait\b/.test(body),
  );
  return `${style.keyword}(${printString(title, style)}, ${head}\n${indented(body, style.indent)}\n})${style.semicolon}`;
}

/** `t` where the file asserts with `t.assert`, or with `t.is`. */
function contextOf({ assertions: { library, receiver } }: Style): string | undefined {
  return library === 'ava' ? receiver : /^(?!chai\.)(\w+)\.(?:assert|expect)$/.exec(receiver)?.[1];
}

function callback({ usesFunctionKeyword }: Style, parameter: string, isAsync: boolean): string {
  return `${isAsync ? 'async ' : ''}${usesFunctionKeyword ? `function (${parameter}) {` : `(${parameter}) => {`}`;
}
