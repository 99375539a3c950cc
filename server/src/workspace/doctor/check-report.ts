import path from 'node:path';
import {
  explainSettings,
  parseCheckConfig,
  WORKFLOWS,
  type Explained,
  type Sourced,
  type Workflow,
} from '../../checks';
import { CONFIG_FILE } from '../../config';
import { Snapshots } from '../../git';
import { explain, Refusal } from '../../refusal';
import { readTextIfPresent } from '../../text';

export interface CheckReport {
  /** The commit that the worktree is compared with. Null outside git, and before the first commit. */
  baseline: string | null;
  inGit: boolean;
  /** Absent if the config is refused. */
  settings?: { check: Explained } & Partial<Record<Workflow, Explained>>;
  /** The branch that `run ci` compares with. Null means the repository's main branch. */
  ciBase?: Sourced<string | null>;
  problems: { cause: string; fix: string }[];
}

/** Each setting of the checks that is in effect in the worktree, and where it came from. It runs no project code. */
export async function examineChecks(root: string): Promise<CheckReport> {
  const repository = await new Snapshots(root).repository();
  const report: CheckReport = { baseline: null, inGit: repository !== undefined, problems: [] };
  try {
    report.baseline = (await repository?.head()) ?? null;
    const config = parseCheckConfig((await readTextIfPresent(path.join(root, CONFIG_FILE))) ?? '');
    const base = config.workflows?.ci?.base;
    report.ciBase = { value: base ?? null, from: base === undefined ? 'default' : 'workflows.ci' };
    const workflows = Object.fromEntries(WORKFLOWS.map((name) => [name, explainSettings(config, name)]));
    report.settings = { check: explainSettings(config), ...workflows };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    report.problems.push(explain(error));
  }
  return report;
}

/** A workflow shows only what it sets itself. */
export function formatChecks({ baseline, inGit, settings, ciBase }: CheckReport): string {
  const against = baseline
    ? `HEAD, at ${baseline.slice(0, 12)}`
    : inGit
      ? 'none before the first commit'
      : 'none outside git';
  const own = (workflow: Workflow): string[] => rowsOf(settings?.[workflow], `workflows.${workflow}`);
  const base = ciBase ? [`${'base'.padEnd(24)}${ciBase.value ?? 'the main branch'} (${ciBase.from})`] : [];
  const sections: [string, string[]][] = [
    ['Baseline', [against]],
    ['Checks', rowsOf(settings?.check)],
    ...WORKFLOWS.map((name): [string, string[]] => [
      name,
      name === 'ci' ? [...base, ...own(name)] : own(name),
    ]),
  ];
  return sections
    .flatMap(([title, rows]) => rows.map((row, at) => (at === 0 ? title : '').padEnd(12) + row))
    .join('\n');
}

/** With a `section`, only the rows that this section of the config has a part in. */
function rowsOf(explained: Explained | undefined, section = ''): string[] {
  if (!explained) return [];
  const row = (name: string, parts: Record<string, Sourced<unknown> | undefined>): string[] => {
    const given = Object.entries(parts).flatMap(([label, part]) => (part ? { label, ...part } : []));
    const shown = given.map(
      ({ label, value, from }) => `${label}${[value].flat().join(' ') || 'nothing'} (${from})`,
    );
    return given.some(({ from }) => from.includes(section)) ? [name.padEnd(24) + shown.join(', ')] : [];
  };
  return [
    ...row('types', { '': explained.types }),
    ...row('exclude', { '': explained.exclude }),
    ...Object.entries(explained.languages).flatMap(([name, isOn]) => row(name, { '': isOn })),
    ...Object.entries(explained.rules).flatMap(([id, { severity, limit, exclude }]) =>
      row(id, { '': severity, 'limit ': limit, 'exclude ': exclude.value.length > 0 ? exclude : undefined }),
    ),
  ];
}
