// The code that runs a template inside its test file. That text is only served, and never written.
import { spanOf } from '../../../syntax';
import type { Edit } from '../../../text';
import { insertAt } from '../../mutants/change';
import { SWITCH } from '../../probe/core/protocol';
import type { Capabilities } from '../../runners/runner';
import type { Test } from '../read/test-file';
import type { TestTemplate } from './template';

const SEARCH = `${SWITCH}.switchboard.search`;
const TRIAL = '__trial';
/** The search keeps to its own budget. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;

/** A test of its own, in the place of the test that it may become, so that it has the same hooks and variables. */
export function harnessFor(template: TestTemplate, keyword: string, { timeouts }: Capabilities): Edit {
  const { id, steps, hooks, names, context, slot } = template;
  const body = steps.map((_, at) => stepCode(template, at)).join('\n');
  const code = [
    'realm: globalThis',
    `hooks: [${hooks.map((hook) => `() => (${hook}).call(this, arguments[0])`).join(', ')}]`,
    `names: ${gettersOf(names)}`,
    `run: ${/\bawait\b/.test(body) ? 'async ' : ''}(${TRIAL}) => {
      ${TRIAL}.locals(${gettersOf(steps.flatMap(({ declares }) => declares))});\n${body}\n}`,
  ];
  const callback = `async function (${context?.code ?? ''}) { await ${SEARCH}.offer(${id}, { ${code.join(',\n')} }); }`;
  const end = timeouts === 'argument' ? `, ${NO_TIMEOUT_MS})` : timeouts === 'method' ? ').timeout(0)' : ')';
  return insertAt(
    slot.offset,
    `\n;if (${SEARCH}.wants(${id})) ${keyword}('search ${id}', ${callback}${end};\n`,
  );
}

function stepCode({ steps, code, holes, asWritten }: TestTemplate, at: number): string {
  const holeCode = (index: number): string => {
    if (asWritten[index] === null) return `...${TRIAL}.hole(${index})`;
    return `${TRIAL}.hole(${index}${holes[index]?.needsValue ? '' : `, () => (${asWritten[index]})`})`;
  };
  const text = code[at]?.map((part) => (typeof part === 'string' ? part : holeCode(part))).join('') ?? '';
  const { kind } = steps[at] ?? {};
  if (kind === 'action' || kind === 'query')
    return `if (${TRIAL}.at(${at})) try { ${TRIAL}.saw((${text})); } catch (error) { ${TRIAL}.threw(error); }`;
  // A variable must outlive the block that makes its step optional.
  if (kind === 'declaration' && !/^(?:const|let|var)\b/.test(text)) return text;
  return `if (${TRIAL}.at(${at})) { ${kind === 'declaration' ? text.replace(/^\w+/, 'var') : text}\n}`;
}

function gettersOf(names: string[]): string {
  return `{ ${[...new Set(names)].map((name) => `${name}: () => ${name}`).join(', ')} }`;
}

/** Makes a test end at once when only templates are to run, and otherwise report what its holes hold. */
export function prologueFor(
  { callback: { body }, takesDone }: Test,
  template: TestTemplate | undefined,
): Edit[] {
  if (takesDone) return [];
  const holes = template?.asWritten.map((code) => `() => (${code})`).join(', ');
  const code = `if (${SEARCH}.skipsTests) return; ${template ? `${SEARCH}.started(${template.id}, [${holes}]);` : ''}`;
  const { start, end } = spanOf(body);
  return body.type === 'BlockStatement'
    ? [insertAt(start + 1, code)]
    : [insertAt(start, `{ ${code} return `), insertAt(end, '}')];
}

/** Makes a call report its arguments, which lie between these offsets. */
export function reportingArguments(start: number, end: number, template: number): Edit[] {
  return [insertAt(start, `...${SEARCH}.called(${template}, [`), insertAt(end, '])')];
}
