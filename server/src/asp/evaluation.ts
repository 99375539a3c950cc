// Runs the checks on a changeset, and lists everything that they could not cover.
import {
  excludedBy,
  explainSettings,
  isCheckedFile,
  isManifest,
  parseCheckConfig,
  RULES,
  type CheckRequest,
  type CheckResult,
  type Explained,
  type Finding,
} from '../checks';
import { CONFIG_FILE } from '../config';
import { isOtherLanguageFile } from '../files';
import { readEach, type Snapshot } from '../git';
import { Refusal } from '../refusal';
import { plural } from '../text';
import { SOURCE, type EvaluationResult, type Shortfall } from './assessment';
import { allowedBy, grantsAllCode } from './grant';
import type { HostContent } from './host-content';
import type { Evaluate, Grant } from './messages';
import { readSides } from './sides';

interface EvaluationContext {
  grant: Grant;
  host: HostContent;
  check: (request: CheckRequest) => Promise<CheckResult>;
}

export async function evaluateChange(
  request: Evaluate,
  { grant, host, check }: EvaluationContext,
): Promise<EvaluationResult> {
  const { changeset, scope, comparison, diagnosticSources = [] } = request;
  const unsupported = diagnosticSources
    .filter((source) => source !== SOURCE)
    .map((source) => notSupported(`${source} is not a source of this provider.`));
  if (comparison === 'resolved')
    return { shortfalls: [notSupported('The comparison "resolved" is not offered.')] };
  if (diagnosticSources.length > 0 && !diagnosticSources.includes(SOURCE)) return { shortfalls: unsupported };

  const { before, after, isTruncated } = await readSides(changeset, grant, host);
  const settings = await settingsIn(before);
  const asked = request.rules ?? [];
  const rules = asked.filter((rule) => whyNotRun(rule, settings) === undefined);
  unsupported.push(...asked.flatMap((rule) => whyNotRun(rule, settings) ?? []).map(notSupported));
  if (asked.length > 0 && rules.length === 0) return { shortfalls: unsupported };

  const paths =
    scope === 'workspace'
      ? undefined
      : scope === 'changeset'
        ? changeset.changes.map(({ path }) => path)
        : scope.paths;
  const view = { kind: 'given', before, after } as const;
  const result = await check({ view, paths, pathsMayBeGone: true, all: comparison === 'all' });
  const findings = result.findings.filter(
    ({ rule }) => rules.length === 0 || rules.includes(`${SOURCE}/${rule}`),
  );

  const { shortfalls, notes } = coverageProblems(result, findings, paths);
  const isExcluded = excludedBy(settings);
  const checked = [...after.files.keys()].filter((file) => isCheckedFile(file) && !isExcluded(file));
  const isEmpty = (path: string): boolean => !checked.some((file) => isWithin(file, path));
  for (const path of typeof scope === 'object' ? scope.paths.filter(isEmpty) : [])
    shortfalls.push(
      notSupported(`${path}: It holds no file that the rules read, the host lists and the config includes.`),
    );
  if (!allowedBy(grant)(CONFIG_FILE))
    shortfalls.push(
      incomplete(`The grant does not cover ${CONFIG_FILE}, so the project's own settings are unknown.`),
    );
  await readEach(after, [...after.files.keys()].filter(isManifest), (path, content) => {
    if ('problem' in content)
      shortfalls.push(incomplete(`${path}, which says how imports resolve: ${content.problem}`));
  });
  if (isTruncated) shortfalls.push(incomplete('The host cut its list of files short.'));
  if (!grantsAllCode(grant)) {
    const narrow =
      'The grant covers a part of the workspace, so an import cycle or a duplicate outside it is not seen.';
    if (scope === 'workspace') shortfalls.push(incomplete(narrow));
    else notes.push(narrow);
  }
  if (changeset.changes.some(({ path }) => path === CONFIG_FILE))
    notes.push(`Both sides were checked with the ${CONFIG_FILE} of the baseline.`);
  if (result.ignored > 0) notes.push(`Ignore comments cover ${plural(result.ignored, 'more finding')}.`);
  if (asked.length === 0) notes.push('The rules that need a compiler do not run here.');
  return { ran: { rules, findings }, shortfalls: [...unsupported, ...shortfalls], notes, isTruncated };
}

async function settingsIn(baseline: Snapshot): Promise<Explained> {
  let text = '{}';
  await readEach(baseline, [CONFIG_FILE], (_, content) => {
    if (!('text' in content)) throw new Refusal(`${CONFIG_FILE} cannot be read.`, content.problem);
    text = content.text;
  });
  return explainSettings(parseCheckConfig(text));
}

function whyNotRun(code: string, { rules }: Explained): string | undefined {
  const rule = RULES.find(({ id }) => `${SOURCE}/${id}` === code);
  if (!rule) return `There is no rule ${code}. "ts-oracle rules" lists them.`;
  if (rule.needsTypes) return `${code} needs the project's compiler, which reads the disk.`;
  if (rule.needsNative) return `${code} needs a language's own checker, which reads the disk.`;
  return rules[rule.id]?.severity.value === 'off' ? `${CONFIG_FILE} turns ${code} off.` : undefined;
}

/** A file outside the scope that can never be read only gets a note. A file with a syntax error already has a finding. */
function coverageProblems(
  { coverage }: CheckResult,
  findings: Finding[],
  paths?: string[],
): { shortfalls: Shortfall[]; notes: string[] } {
  const broken = new Set(findings.flatMap(({ rule, path }) => (rule === 'syntax/error' ? path : [])));
  const [shortfalls, notes]: [Shortfall[], string[]] = [[], []];
  for (const { path, reason, required } of coverage.gaps.filter((gap) => !broken.has(gap.path))) {
    const isAsked = paths?.some((one) => isWithin(path, one)) ?? true;
    if (!required && !isAsked) notes.push(`${path}: ${reason}`);
    else
      shortfalls.push(
        (isOtherLanguageFile(path) && !isCheckedFile(path) ? notSupported : incomplete)(`${path}: ${reason}`),
      );
  }
  return { shortfalls, notes };
}

function isWithin(file: string, path: string): boolean {
  return file === path || file.startsWith(`${path}/`);
}

function notSupported(detail: string): Shortfall {
  return { reason: 'unsupported', detail };
}

function incomplete(detail: string): Shortfall {
  return { reason: 'incomplete', detail };
}
