import path from 'node:path';
import { findUp, isOutside, relativeTo } from '../../files';
import { Refusal } from '../../refusal';
import { shorten } from '../../text';
import type { NativePlace, ProgramOutput } from './native-checker';

const MOST_QUOTED = 400;

/** For each file, the nearest folder of the copy that holds `name`. */
export function foldersWith(name: string, files: string[], { copy }: NativePlace): string[] {
  const found = files.flatMap((file) => findUp(path.dirname(file), name) ?? []);
  return [...new Set(found)].filter((folder) => !isOutside(relativeTo(copy, folder)));
}

/** The same place in the project itself. */
export function originalOf(file: string, { copy, root }: NativePlace): string {
  return path.join(root, path.relative(copy, file));
}

export function notInstalled(tool: string, fix: string): Refusal {
  return new Refusal(`${tool} is not installed, or not on the PATH.`, fix);
}

export function failed(tool: string, { code, stdout, stderr }: ProgramOutput, fix: string): Refusal {
  const said = shorten(stderr.trim() || stdout.trim() || `it ended with ${code ?? 'a signal'}`, MOST_QUOTED);
  return new Refusal(`${tool} could not finish: ${said.replace(/\.$/, '')}.`, fix);
}
