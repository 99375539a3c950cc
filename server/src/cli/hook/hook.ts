// The PostToolUse hook. It answers with JSON and exit code 0, since PowerShell, which runs hooks on Windows, turns the
// agents' other channel, exit code 2, into 1.
import { existsSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { briefOf } from '../../checks';
import { CONFIG_FILE } from '../../config';
import { findUp, isOtherLanguageManifest } from '../../files';
import { explain, Refusal } from '../../refusal';
import { parseAs } from '../../storage';
import { terminalText } from '../../text';
import { readCode, type Workspace } from '../../workspace';
import { EXIT, fail, inProject, type CommonOptions } from '../output/outcome';
import { printJson } from '../output/terminal';
import { withWorkspace } from '../with-workspace';

/** The event holds the tool's whole input and output. */
const MOST_EVENT_BYTES = 64 * 2 ** 20;

const event = z.object({ cwd: z.string().min(1) });

export async function runHook(given: CommonOptions): Promise<void> {
  // The agents accept only their own form of JSON.
  const options = { ...given, json: false };
  try {
    const cwd = await readFolder();
    const root = options.root ?? projectAround(cwd);
    if (root !== undefined) await checkProject({ ...options, root });
  } catch (error) {
    await fail(options, error);
  }
}

async function checkProject(options: CommonOptions): Promise<void> {
  let failure: string[] | undefined;
  await inProject(options, (root) =>
    withWorkspace(root, check).catch((error: unknown) => {
      const { cause, fix } = explain(error);
      failure = [`TS Oracle could not check the edit. ${cause}`, fix];
      throw error;
    }),
  );
  if (failure) process.exitCode = tellModel(failure);
}

/** Added context leaves the tool's own result in place, which a `block` decision would not. */
function tellModel(lines: string[]): number {
  const additionalContext = lines.map((line) => terminalText(line)).join('\n');
  printJson({ hookSpecificOutput: { hookEventName: 'PostToolUse', additionalContext } });
  return EXIT.done;
}

async function readFolder(): Promise<string> {
  const text = process.stdin.isTTY ? '' : await readCode('Standard input', process.stdin, MOST_EVENT_BYTES);
  const cwd = parseAs(event, text)?.cwd;
  if (cwd === undefined) {
    throw new Refusal(
      'Standard input is not the event of a hook: a JSON object with "cwd".',
      'Let an agent call this, after "ts-oracle hook install". By hand, use "ts-oracle run post-edit".',
    );
  }
  if (existsSync(cwd) && statSync(cwd).isDirectory()) return path.resolve(cwd);
  throw new Refusal(`The hook's "cwd", ${cwd}, is not a folder.`, 'Go to a folder that exists.');
}

/** The nearest folder with our config, or else the outermost package: an agent may edit any package of its repository. */
function projectAround(cwd: string): string | undefined {
  const top = findUp(cwd, '.git');
  if (top === undefined) return undefined;
  const folders = [cwd];
  for (let folder = cwd; folder !== top;) folders.push((folder = path.dirname(folder)));
  const has = (name: string) => (folder: string) => existsSync(path.join(folder, name));
  return folders.find(has(CONFIG_FILE)) ?? folders.findLast(has('package.json')) ?? top;
}

async function check({ root, checks }: Workspace): Promise<number> {
  try {
    const createsNoStateFolder = !readdirSync(root).some(
      (name) => name === 'package.json' || isOtherLanguageManifest(name),
    );
    const result = await checks.run({
      workflow: 'post-edit',
      view: { kind: 'worktree' },
      createsNoStateFolder,
    });
    if (result.status === 'clean') return EXIT.done;
    const [headline, ...rest] = briefOf(result);
    return tellModel([`TS Oracle compared ${root} with HEAD. ${headline}`, ...rest]);
  } catch (error) {
    if (error instanceof Refusal && error.kind === 'no-git') return EXIT.done;
    throw error;
  }
}
