import { configJsonSchema, RULES, type CheckResult, type Workflow } from '../../checks';
import { relativeTo } from '../../files';
import { parseEdits, type CheckView } from '../../git';
import { Refusal } from '../../refusal';
import type { CheckOptions } from '../../workspace';
import { printCheckAnnotations } from './github';
import { checkSarif } from './sarif';
import { checkText } from './text';
import { locate, readInput } from '../locate';
import { EXIT, inProject, type CommonOptions } from '../output/outcome';
import { printJson, printLines } from '../output/terminal';
import { withWorkspace } from '../with-workspace';

export const FORMATS = ['text', 'json', 'sarif', 'github'] as const;

export interface CheckFlags extends CommonOptions {
  staged?: boolean;
  tree?: string;
  base?: string;
  hypothetical?: string;
  all?: boolean;
  types?: boolean;
  native?: boolean;
  format?: (typeof FORMATS)[number];
}

const MOST_EDIT_BYTES = 64 * 2 ** 20;
const EXIT_CODES = { clean: EXIT.done, findings: EXIT.findings, incomplete: EXIT.refused };

export function check(paths: string[], flags: CheckFlags): Promise<void> {
  return report(flags, async (root) => ({
    view: await viewOf(root, flags),
    paths: paths.length > 0 ? paths.map((given) => relativeTo(root, locate(root, given))) : undefined,
  }));
}

export function runWorkflow(workflow: Workflow, flags: CheckFlags): Promise<void> {
  return report(flags, async () => {
    const { tree = 'HEAD', base } = flags;
    if (workflow === 'ci') return { workflow, view: { kind: 'branch', tree, base } };
    if ((flags.tree ?? base) !== undefined)
      throw new Refusal(
        `"run ${workflow}" always compares with HEAD.`,
        'Leave out --tree and --base, or use "check".',
      );
    return { workflow, view: { kind: workflow === 'pre-commit' ? 'staged' : 'worktree' } };
  });
}

export function listRules({ schema, json }: { schema?: boolean; json?: boolean }): void {
  const rules = RULES.map(({ id, summary, isError, limit, needsTypes = false, needsNative = false }) => ({
    id,
    summary,
    severity: isError ? 'error' : 'warning',
    limit,
    needsTypes,
    needsNative,
  }));
  if (schema || json) {
    printJson(schema ? configJsonSchema() : { rules });
    return;
  }
  for (const { id, summary, severity, limit, needsTypes, needsNative } of rules) {
    const columns = [
      id.padEnd(22),
      severity.padEnd(7),
      String(limit ?? '').padStart(4),
      summary + (needsTypes ? ' Needs types.' : needsNative ? ' Needs --native.' : ''),
    ];
    printLines(process.stdout, [columns.join('  ')]);
  }
}

async function viewOf(
  root: string,
  { staged, tree, base, hypothetical, all }: CheckFlags,
): Promise<CheckView> {
  if (hypothetical !== undefined) {
    const { name, text } = await readInput(hypothetical, MOST_EDIT_BYTES);
    return { kind: 'hypothetical', edits: parseEdits(root, name, text) };
  }
  if (tree !== undefined) return { kind: 'tree', tree, base };
  return staged ? { kind: 'staged', base } : { kind: 'worktree', base, mayLackGit: all };
}

function report(flags: CheckFlags, choose: (root: string) => Promise<CheckOptions>): Promise<void> {
  const { all, types, native } = flags;
  const format = flags.json ? 'json' : (flags.format ?? 'text');
  return inProject({ ...flags, json: format === 'json' }, (root) =>
    withWorkspace(root, async (workspace) => {
      const extras = { impact: format === 'json', excerpts: format === 'text' };
      const result = await workspace.checks.run({ ...(await choose(root)), ...extras, all, types, native });
      print(result, format, root);
      return EXIT_CODES[result.status];
    }),
  );
}

function print(result: CheckResult, format: CheckFlags['format'], root: string): void {
  if (format === 'json') printJson(result);
  else if (format === 'sarif') printJson(checkSarif(result, root));
  else if (format === 'github') printCheckAnnotations(result, root);
  else printLines(process.stdout, checkText(result));
}
