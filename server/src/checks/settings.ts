import type { Config } from '../config';
import { matchesAny } from '../files';
import type { TextRule } from './file/text-rule';
import { LANGUAGES, languageOf } from './languages';
import type { RuleSetting, Settings, Severity } from './model';
import type { Rule } from './rule';
import { RULES } from './rules';

export const WORKFLOWS = ['post-edit', 'pre-commit', 'ci'] as const;
export type Workflow = (typeof WORKFLOWS)[number];

export interface Sourced<Value> {
  value: Value;
  /** `default`, or the sections of the config that set it. */
  from: string;
}

export interface Explained {
  types: Sourced<boolean>;
  exclude: Sourced<string[]>;
  languages: Record<string, Sourced<boolean>>;
  rules: Record<
    string,
    { severity: Sourced<Severity | 'off'>; limit?: Sourced<number>; exclude: Sourced<string[]> }
  >;
}

/** A workflow's section comes before `checks`, key by key. Lists of files to exclude add up. */
export function explainSettings(config: Partial<Config>, workflow?: Workflow): Explained {
  const sections = [
    { from: `workflows.${workflow}`, ...(workflow && config.workflows?.[workflow]) },
    { from: 'checks', ...config.checks },
  ];
  const rules = RULES.map(({ id, isError, limit }): [string, Explained['rules'][string]] => {
    const choices = sections.map(({ from, rules: chosen }) => {
      const choice = chosen?.[id];
      return { from, ...(typeof choice === 'string' ? { severity: choice } : choice) };
    });
    const severity = first(choices, (choice) => choice.severity, isError ? 'error' : 'warning');
    const limited = limit === undefined ? undefined : first(choices, (choice) => choice.limit, limit);
    return [id, { severity, limit: limited, exclude: together(choices) }];
  });
  return {
    types: first(sections, ({ types }) => types, false),
    exclude: together([...sections, { from: 'exclude', exclude: config.exclude }]),
    languages: Object.fromEntries(
      LANGUAGES.map(({ name }) => [name, first(sections, ({ languages }) => languages?.[name], true)]),
    ),
    rules: Object.fromEntries(rules),
  };
}

export function settingsOf(config: Partial<Config>, workflow?: Workflow): Settings {
  const explained = explainSettings(config, workflow);
  const rules = new Map<string, RuleSetting>();
  for (const rule of RULES) {
    const { severity, limit, exclude } = explained.rules[rule.id] ?? {};
    if (!severity || severity.value === 'off') continue;
    const isLeftOut = matchesAny(exclude?.value ?? []);
    const appliesTo = (file: string): boolean => !rule.exempts?.(file) && !isLeftOut(file);
    rules.set(rule.id, { severity: severity.value, limit: limit?.value ?? 0, appliesTo });
  }
  return {
    rules,
    types: explained.types.value,
    isExcluded: excludedBy(explained),
    documents: config.checks?.documents ?? [],
  };
}

export function excludedBy({ exclude, languages }: Explained): (file: string) => boolean {
  const isNamed = matchesAny(exclude.value);
  return (file) => {
    const language = languageOf(file);
    const isLeftOut = language && (!languages[language.name]?.value || language.isLeftOut?.(file));
    return isLeftOut || isNamed(file);
  };
}

export function enabledRules({ rules }: Settings): (Rule & RuleSetting)[] {
  return RULES.flatMap((rule) => {
    const setting = rules.get(rule.id);
    return setting ? { ...rule, ...setting } : [];
  });
}

export function textRules(settings: Settings, { needsTypes }: { needsTypes: boolean }): TextRule[] {
  return enabledRules(settings).filter(
    (rule) => ('check' in rule || 'checkCode' in rule) && Boolean(rule.needsTypes) === needsTypes,
  );
}

function first<Section extends { from: string }, Value>(
  sections: Section[],
  pick: (section: Section) => Value | undefined,
  fallback: NoInfer<Value>,
): Sourced<Value> {
  const setting = sections.find((section) => pick(section) !== undefined);
  return { value: (setting && pick(setting)) ?? fallback, from: setting?.from ?? 'default' };
}

function together(sections: { from: string; exclude?: string[] }[]): Sourced<string[]> {
  const setting = sections.filter(({ exclude = [] }) => exclude.length > 0).toReversed();
  return {
    value: setting.flatMap(({ exclude = [] }) => exclude),
    from: setting.map(({ from }) => from).join(', ') || 'default',
  };
}
