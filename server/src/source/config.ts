import path from 'node:path';
import { closest } from 'fastest-levenshtein';
import * as json from 'jsonc-parser';
import picomatch from 'picomatch';
import * as z from 'zod';
import { configSchema, type Config } from './config-schema';
import { Lines } from './lines';
import { findUp } from './project-files';
import { codeOf, messageOf, Refusal } from './refusal';
import { readText } from './text';

export const CONFIG_FILE = 'ts-oracle.json';

export function findRoot(start: string): string {
  const root = findUp(start, CONFIG_FILE) ?? findUp(start, 'package.json');
  if (root) return root;
  throw new Refusal(
    `There is no package.json in ${start} or above it.`,
    'Run this inside a project, or name one with --root.',
  );
}

export async function loadConfig(root: string): Promise<Config> {
  const text = await readText(path.join(root, CONFIG_FILE)).catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT') return '';
    throw new Refusal(`${CONFIG_FILE} cannot be read: ${messageOf(error)}.`, 'Make it a readable file.');
  });
  return parseConfig(text);
}

export function parseConfig(text: string): Config {
  const refuse = (offset: number, cause: string, fix: string): Refusal => {
    const { line, column } = new Lines(text).positionAt(offset);
    return new Refusal(`${CONFIG_FILE}:${line}:${column}: ${cause}.`, fix);
  };
  const errors: json.ParseError[] = [];
  const tree = json.parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const problem = json.printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, ' $&');
    throw refuse(errors[0].offset, problem.toLowerCase(), 'Correct the JSON there, and save it as UTF-8.');
  }
  if (!tree) return configSchema.parse({});

  const repeated = repeatedKey(tree);
  if (repeated) throw refuse(repeated.offset, `"${repeated.value}" is set twice`, 'Keep one of the two.');

  const result = configSchema.safeParse(json.getNodeValue(tree));
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const at = (issue?.path ?? []).filter((part) => typeof part !== 'symbol');
  if (issue?.code === 'unrecognized_keys') {
    const [key = ''] = issue.keys;
    const offset = json.findNodeAtLocation(tree, [...at, key])?.parent?.offset ?? 0;
    throw refuse(offset, `unknown key "${key}"`, `The nearest valid key is "${closest(key, keysAt(at))}".`);
  }
  const offset = json.findNodeAtLocation(tree, at)?.offset ?? 0;
  throw refuse(offset, `${at.join('.') || 'the config'}: ${issue?.message}`, 'Correct that value.');
}

function repeatedKey(node: json.Node): json.Node | undefined {
  const children = node.children ?? [];
  const keys = node.type === 'object' ? children.map((property) => property.children?.[0]) : [];
  const repeated = keys.find((key, index) => keys.findIndex((other) => other?.value === key?.value) < index);
  return repeated ?? children.map(repeatedKey).find(Boolean);
}

function keysAt(at: json.JSONPath): string[] {
  let schema: z.core.JSONSchema._JSONSchema | undefined = z.toJSONSchema(configSchema, { io: 'input' });
  for (const key of at) {
    if (typeof schema !== 'object') return [];
    const { items, properties }: z.core.JSONSchema.JSONSchema = schema;
    schema = typeof key === 'number' && !Array.isArray(items) ? items : properties?.[key];
  }
  return typeof schema === 'object' ? Object.keys(schema.properties ?? {}) : [];
}

/** A glob that names a folder matches everything in it. */
export function matchesAny(globs: readonly string[]): (file: string) => boolean {
  const patterns = globs
    .map((glob) => glob.replace(/\\(?![()[\]{}])/g, '/').replace(/^\.?\/|\/$/g, ''))
    .flatMap((glob) => (glob === '' || glob === '.' ? ['**'] : [glob, `${glob}/**`]));
  const matches = picomatch(patterns, { dot: true, nonegate: true });
  return (file) => matches(file);
}
