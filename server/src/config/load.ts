import path from 'node:path';
import { closest } from 'fastest-levenshtein';
import * as json from 'jsonc-parser';
import * as z from 'zod';
import { configSchema, type Config } from './schema';
import { codeOf, messageOf, Refusal, unlessThrown } from '../refusal';
import { parseJson, readText } from '../text';
import { CONFIG_FILE } from './root';

export async function loadConfig(root: string, schema?: z.ZodType<Config>): Promise<Config> {
  const text = await readText(path.join(root, CONFIG_FILE)).catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT') return '';
    throw new Refusal(`${CONFIG_FILE} cannot be read: ${messageOf(error)}.`, 'Make it a readable file.');
  });
  return parseConfig(text, schema);
}

/** `checks/` has a stricter schema, which knows its rules. */
export function parseConfig(text: string, schema: z.ZodType<Config> = configSchema): Config {
  const { tree, refuse } = parseJson(CONFIG_FILE, text);
  if (!tree) return schema.parse({});

  const result = schema.safeParse(json.getNodeValue(tree));
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const at = (issue?.path ?? []).filter((part) => typeof part !== 'symbol');
  if (issue?.code === 'unrecognized_keys') {
    const [key = ''] = issue.keys;
    const offset = json.findNodeAtLocation(tree, [...at, key])?.parent?.offset ?? 0;
    throw refuse(
      offset,
      `unknown key "${key}"`,
      `The nearest valid key is "${closest(key, keysAt(schema, at))}".`,
    );
  }
  const node = json.findNodeAtLocation(tree, at);
  const holder = json.findNodeAtLocation(tree, at.slice(0, -1));
  if (!node && holder) throw refuse(holder.offset, `${at.join('.')} is missing`, 'Add it to that object.');
  throw refuse(
    node?.offset ?? 0,
    `${at.join('.') || 'the config'}: ${issue?.message}`,
    'Correct that value.',
  );
}

/** All that a config sets, other than `gaps.accepted`, as one text. Undefined if that is nothing. */
export function settingsIn(text: string): string | undefined {
  const config = unlessThrown(() => parseConfig(text));
  if (!config) return text;
  const settings = JSON.stringify({ ...config, gaps: { ...config.gaps, accepted: undefined } });
  return settings === JSON.stringify(parseConfig('')) ? undefined : settings;
}

function keysAt(whole: z.ZodType, at: json.JSONPath): string[] {
  let schema: z.core.JSONSchema._JSONSchema | undefined = z.toJSONSchema(whole, { io: 'input' });
  for (const key of at) {
    if (typeof schema !== 'object') return [];
    const { items, properties }: z.core.JSONSchema.JSONSchema = objectForm(schema);
    schema = typeof key === 'number' && !Array.isArray(items) ? items : properties?.[key];
  }
  return typeof schema === 'object' ? Object.keys(objectForm(schema).properties ?? {}) : [];
}

/** Picks the object variant of a union. */
function objectForm(schema: z.core.JSONSchema.JSONSchema): z.core.JSONSchema.JSONSchema {
  return schema.anyOf?.find(({ properties }) => properties) ?? schema;
}
