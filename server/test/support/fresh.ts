import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { CLI, type Project } from './project';

/** A source with one mutant for each name: `true` → `false`. */
export const flags = (names: string[]) =>
  ['// Stryker disable ArrowFunction', ...names.map((name) => `export const ${name} = () => true;`)].join(
    '\n',
  );

/** The names of those flags whose mutant survives. */
export const surviving = (project: Project) =>
  project
    .stored()
    .filter(({ status, description }) => status === 'Survived' && description === 'true → false')
    .map(({ symbol }) => symbol);

/** Runs `gaps` with other variables. `nodeArgs` are for its own process alone. */
export async function gapsWith(
  project: Project,
  variables: NodeJS.ProcessEnv = {},
  { args = [], nodeArgs = [] }: { args?: string[]; nodeArgs?: string[] } = {},
) {
  const { stdout, stderr } = await promisify(execFile)(
    process.execPath,
    [...nodeArgs, CLI, 'gaps', '--json', '--workers', '1', ...args],
    { cwd: project.root, env: { ...process.env, ...variables } },
  );
  const { cached, mutants } = JSON.parse(stdout) as { cached: number; mutants: { status: string }[] };
  assert.ok(mutants.length > 0, stderr);
  return {
    open: surviving(project),
    cached,
    judged: mutants.filter(({ status }) => status !== 'Ignored').length - cached,
    ranTests: /^pass /m.test(stderr),
    stderr,
  };
}

/** Arguments for Node that move the clock of one process on by two days. */
export const TWO_DAYS_LATER = [
  '--import',
  `data:text/javascript,${encodeURIComponent(`globalThis.Date = class extends Date {
    constructor(...given) { super(...(given.length > 0 ? given : [Date.now() + 2 * 86400000])); }
  };`)}`,
];
