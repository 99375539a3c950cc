import * as z from 'zod';
import {
  checkSections,
  CONFIG_FILE,
  configSchema,
  loadConfig,
  parseConfig,
  ruleDetails,
  ruleLevel,
  type Config,
  type RuleChoices,
} from '../config';
import { readEach, type Content, type Snapshot } from '../git';
import { Refusal } from '../refusal';
import { LANGUAGES } from './languages';
import type { Rule } from './rule';
import { RULES } from './rules';

function choiceFor({ summary, limit, leastLimit = 0 }: Rule): z.ZodType<RuleChoices[string]> {
  const limits = z.int().min(leastLimit).optional().describe(`By default, ${limit}.`);
  const details =
    limit === undefined ? ruleDetails.omit({ limit: true }) : ruleDetails.extend({ limit: limits });
  const keys = limit === undefined ? '"severity" or "exclude"' : '"limit", "severity" or "exclude"';
  const error = `expected "off", "hint", "warning", "error", or an object with ${keys}`;
  return z.union([ruleLevel, details], { error }).optional().describe(summary);
}

/** The config schema, restricted to the rules and languages that exist. */
function strictSchema(): z.ZodType<Config> {
  const rules = z.strictObject(Object.fromEntries(RULES.map((rule) => [rule.id, choiceFor(rule)])));
  const languages = z.strictObject(
    Object.fromEntries(LANGUAGES.map(({ name }) => [name, z.boolean().optional()])),
  );
  return configSchema.extend(checkSections(rules, languages));
}

export function parseCheckConfig(text: string): Config {
  return parseConfig(text, strictSchema());
}

/** An unreadable config is refused, as the defaults might allow what it forbids. */
export async function configTextIn(snapshot: Snapshot): Promise<string | undefined> {
  const contents: Content[] = [];
  await readEach(snapshot, [CONFIG_FILE], (_, content) => contents.push(content));
  const [content] = contents;
  if (!content || 'text' in content) return content?.text;
  throw new Refusal(`${CONFIG_FILE} cannot be read.`, content.problem);
}

export function loadCheckConfig(root: string): Promise<Config> {
  return loadConfig(root, strictSchema());
}

export function configJsonSchema(): object {
  const schema = z.toJSONSchema(strictSchema(), { io: 'input', target: 'draft-7' });
  return { ...schema, allowComments: true, allowTrailingCommas: true };
}
