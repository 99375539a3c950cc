import path from 'node:path';
import { statOf } from './stamp';

/** On the PATH, or else in the folders of its installer, which an editor's PATH often lacks. */
export function findProgram(name: string, usual: string[] = []): string | undefined {
  return programIn(name, [...foldersOnPath(), ...usual]);
}

/** By default, only one that starts without a shell. */
export function programIn(name: string, folders: string[], windowsEndings = ['.exe']): string | undefined {
  const files = process.platform === 'win32' ? windowsEndings.map((ending) => name + ending) : [name];
  return folders
    .flatMap((folder) => files.map((file) => path.join(folder, file)))
    .find((one) => statOf(one)?.isFile());
}

export function foldersOnPath(): string[] {
  return (process.env.PATH ?? '').split(path.delimiter).filter((folder) => path.isAbsolute(folder));
}
