import { realpathSync, statSync } from 'node:fs';
import { findRoot } from '../../config';
import { explain, Refusal } from '../../refusal';
import { recordCrash, recordFailure, recordSuccess } from '../../storage';
import { paint, printJson, printLines, type Line } from './terminal';

export const EXIT = { done: 0, findings: 1, refused: 2, internal: 3 };

export interface CommonOptions {
  root?: string;
  json?: boolean;
  /** The name under which its failures are logged for the health review. */
  logAs?: string;
}

/** Runs a command in its project. It ends in a result, a refusal, or an internal error with a log. */
export async function inProject(
  options: CommonOptions,
  work: (root: string) => Promise<number>,
): Promise<void> {
  let root: string | undefined;
  process.once('uncaughtException', (error) => void fail(options, error, root).finally(() => process.exit()));
  try {
    root = rootOf(options);
    process.exitCode = await work(root);
    if (options.logAs && process.exitCode !== EXIT.refused) await recordSuccess(root, options.logAs);
  } catch (error) {
    await fail(options, error, root);
  }
}

/** Prints the cause and the fix, and sets the exit code. With a root, also logs the failure there. */
export async function fail(options: CommonOptions, error: unknown, root?: string): Promise<void> {
  const { cause, fix } = explain(error, root && (await record(root, options, error)));
  const refused = error instanceof Refusal;
  const kind = refused ? error.kind : undefined;
  const headline = kind ? `${kind}: ${cause}` : cause;
  printLines(process.stderr, [paint('red', headline), fix]);
  if (options.json) printJson({ status: refused ? 'refused' : 'error', kind, cause, fix });
  process.exitCode = refused ? EXIT.refused : EXIT.internal;
}

/** Prints `value` with `--json` or if there is no text form, and returns the exit code for success. */
export function printResult({ json }: CommonOptions, value: object, lines?: Line[]): number {
  if (json || !lines) printJson(value);
  else printLines(process.stdout, lines);
  return EXIT.done;
}

export function rootOf({ root }: CommonOptions): string {
  return realpathSync.native(root === undefined ? findRoot(process.cwd()) : existingFolder(root));
}

async function record(root: string, { logAs }: CommonOptions, error: unknown): Promise<string | undefined> {
  if (logAs) return recordFailure(root, logAs, error);
  return error instanceof Refusal ? undefined : recordCrash(root, error);
}

function existingFolder(folder: string): string {
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder;
  throw new Refusal(`--root ${folder} is not a folder.`, "Give the project's folder.");
}
