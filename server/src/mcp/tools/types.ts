// The four questions for the project's compiler.
import * as z from 'zod';
import { isComponentFile, isTypeScriptFile } from '../../files';
import { firstOf, plural, shorten } from '../../text';
import { typeOps, type SymbolRecord, type ValidateResult } from '../../workspace';
import { defineTool, READ_ONLY, type Call } from '../tool';
import { inRoot, pathText } from './paths';

const MOST_PROBLEMS = 30;
const MOST_NAMES = 60;
const DEFAULT_COMPLETIONS = 30;
const TYPE_LENGTH = 120;
const TEXT_LENGTH = 1500;

const fileInput = z.strictObject({
  file: pathText.describe('A TypeScript or JavaScript file. With content, it need not exist.'),
  content: z.string().optional().describe('Proposed text for the whole file. Nothing is written.'),
});

const position = z.strictObject({
  line: z.int().min(1).describe('From 1.'),
  character: z.int().min(0).describe('From 0. Past the end of the line means its end.'),
});

export const validate = defineTool({
  name: 'validate',
  title: 'Validate a file',
  description:
    "The errors of the project's own compiler in one file, and the findings that it has gained since HEAD, such as `any`, casts and forged brands. Pass content to try an edit before making it.",
  input: fileInput,
  annotations: READ_ONLY,
  async run(input, call) {
    const lines = problemLines(await askCompiler(typeOps.validate, input, call));
    if (isComponentFile(input.file)) return [...lines, 'The types of a component are not checked.'];
    return isTypeScriptFile(input.file)
      ? lines
      : [...lines, 'JavaScript gets type errors only under checkJs or @ts-check.'];
  },
});

export const scope = defineTool({
  name: 'scope',
  title: 'List what is in scope',
  description:
    'The names that code can use at a place, with their types, and the brands within reach. With no position, at the top level of the file.',
  input: fileInput.extend({ position: position.optional() }),
  annotations: READ_ONLY,
  async run(input, call) {
    const { symbols, branded, cell, seam_file: seam } = await askCompiler(typeOps.scope, input, call);
    const brands = branded.map(({ name, base, seam: from }) => `brand ${name} of ${base}, from ${from}`);
    return [
      `${plural(symbols.length, 'name')} in scope.${cell ? ` The cell is ${cell}, and its seam ${seam ?? 'is missing'}.` : ''}`,
      ...firstOf(symbols.map(symbolLine), MOST_NAMES),
      ...firstOf(brands, MOST_NAMES),
    ];
  },
});

export const complete = defineTool({
  name: 'complete',
  title: 'List completions',
  description:
    'What can be written at a place, such as the members after a dot, with types. Those that lead to `any` are marked unsafe.',
  input: fileInput.extend({
    position,
    prefix: z.string().optional().describe('Only names that start with this.'),
    max: z.int().min(1).max(500).default(DEFAULT_COMPLETIONS),
  }),
  annotations: READ_ONLY,
  async run(input, call) {
    const { entries, truncated } = await askCompiler(typeOps.complete, input, call);
    return [
      `${plural(entries.length, 'completion')}${truncated ? ', and more: narrow them with prefix' : ''}.`,
      ...entries.map((entry) => symbolLine(entry) + (entry.unsafe ? ` (unsafe: ${entry.reason})` : '')),
    ];
  },
});

export const type = defineTool({
  name: 'type',
  title: 'Show a type',
  description:
    'The type and the documentation of the name at a place. For a brand, also the functions that make one.',
  input: fileInput.extend({ position }),
  annotations: READ_ONLY,
  async run(input, call) {
    const { display, documentation, brand } = await askCompiler(typeOps.type, input, call);
    const makers = brand?.makers.map(({ name, file, line }) => `${name} (${file}:${line})`).join(', ');
    return [
      shorten(display, TEXT_LENGTH) || 'There is no name at that position.',
      ...(documentation ? [shorten(documentation, TEXT_LENGTH)] : []),
      ...(brand
        ? [`${brand.name} is a brand of ${brand.base}.${makers ? ` Get one from ${makers}.` : ''}`]
        : []),
    ];
  },
});

function askCompiler<Result>(
  op: (types: Call['workspace']['types'], params: unknown, signal: AbortSignal) => Promise<Result>,
  input: { file: string },
  { workspace, signal }: Call,
): Promise<Result> {
  return op(workspace.types, { ...input, file: inRoot(workspace.root, input.file) }, signal);
}

function problemLines(result: ValidateResult): string[] {
  const { diagnostics, conform_findings: all, degraded, unchecked } = result;
  const findings = all.filter(({ baselined }) => !baselined);
  const inherited = all.length > findings.length ? ` (${all.length - findings.length} more inherited)` : '';
  const lines = [
    ...diagnostics.map(
      ({ file, line, character, category, code, message }) =>
        `${file}:${line}:${character + 1} ${category} TS${code}: ${shorten(message, TEXT_LENGTH)}`,
    ),
    ...findings.map(
      ({ line, character, severity, rule, message }) =>
        `${line}:${character + 1} ${severity} ${rule}: ${message}`,
    ),
  ];
  const compiled =
    result.ts_version &&
    `${plural(diagnostics.length, 'diagnostic')} from TypeScript ${result.ts_version} with ${result.config_file ?? 'no config'}; `;
  return [
    `${compiled}${plural(findings.length, 'finding')} introduced${inherited}.`,
    ...(degraded
      ? [`This may be incomplete. ${unchecked ?? 'The text does not parse, or its config is broken.'}`]
      : []),
    ...firstOf(lines, MOST_PROBLEMS),
  ];
}

function symbolLine({ kind, name, type_text: text }: SymbolRecord): string {
  return `${kind} ${name}${text ? `: ${shorten(text, TYPE_LENGTH)}` : ''}`;
}
