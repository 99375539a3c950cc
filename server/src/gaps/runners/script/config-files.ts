// A runner's configs are read as text, because `doctor` must not run the project's code.
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { readText } from '../../../text';
import { valuesOf } from './flags';
import type { Invocation } from './invocation';

/** The configs that the calls name with `flag`; for a call that names none, those in the folder with a usual name. */
export async function configFilesOf(
  folder: string,
  invocations: Invocation[],
  { flag, usual }: { flag: RegExp; usual: RegExp },
): Promise<string[]> {
  const found = await filesNamed(folder, usual);
  const files = invocations.flatMap(({ args }) => {
    // The value may be the config itself, as JSON.
    const named = valuesOf(args, flag).filter((value) => !value.startsWith('{'));
    return named.length > 0 ? named.map((file) => path.resolve(folder, file)) : found;
  });
  return [...new Set(files)];
}

export async function filesNamed(folder: string, pattern: RegExp): Promise<string[]> {
  return (await readdir(folder)).filter((name) => pattern.test(name)).map((name) => path.join(folder, name));
}

/** Without the lines that are comments. An unreadable file is left for the runner to report. */
export async function configText(file: string): Promise<string> {
  return (await readText(file).catch(() => '')).replace(/^\s*(?:\/\/|\/?\*).*/gm, '');
}

/** Node reads these before any code of ours runs. */
export function envFilesOf(folder: string, nodeArgs: string[]): string[] {
  return valuesOf(nodeArgs, /^--env-file(?:-if-exists)?$/).map((file) => path.resolve(folder, file));
}
