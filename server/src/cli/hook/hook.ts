// The PostToolUse hook. Both agents show stderr to their model if it exits with 2, and nothing if it exits with 0.
import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { briefOf } from '../../checks';
import { CONFIG_FILE } from '../../config';
import { findUp } from '../../files';
import { Refusal } from '../../refusal';
import { parseAs } from '../../storage';
import { readCode, type Workspace } from '../../workspace';
import { EXIT, fail, inProject, type CommonOptions } from '../output/outcome';
import { printLines } from '../output/terminal';
import { withWorkspace } from '../with-workspace';

/** The event holds the tool's whole input and output. */
const MOST_EVENT_BYTES = 64 * 2 ** 20;

const event = z.object({ cwd: z.string().min(1) });

export async function runHook(given: CommonOptions): Promise<void> {
  // The agents would treat JSON on stdout as an instruction.
  const options = { ...given, json: false };
  try {
    const cwd = await readFolder();
    const root = options.root ?? projectAround(cwd);
    if (root !== undefined) await inProject({ ...options, root }, (real) => withWorkspace(real, check));
  } catch (error) {
    await fail(options, error);
  }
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
    const createsNoStateFolder = findUp(root, 'package.json') !== root;
    const result = await checks.run({
      workflow: 'post-edit',
      view: { kind: 'worktree' },
      createsNoStateFolder,
    });
    if (result.status === 'clean') return EXIT.done;
    const [headline, ...rest] = briefOf(result);
    printLines(process.stderr, [`TS Oracle compared ${root} with HEAD. ${headline}`, ...rest]);
    return EXIT.refused;
  } catch (error) {
    if (error instanceof Refusal && error.kind === 'no-git') return EXIT.done;
    throw error;
  }
}
