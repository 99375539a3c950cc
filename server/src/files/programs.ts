import path from 'node:path';
import { statOf } from './stamp';

/** On the PATH, or else in the folders of its installer, which an editor's PATH often lacks. */
export function findProgram(name: string, usual: string[] = []): string | undefined {
  const listed = (process.env.PATH ?? '').split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  return programIn(name, [...listed, ...usual]);
}

/** Only one that starts without a shell. */
export function programIn(name: string, folders: string[]): string | undefined {
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  return folders.map((folder) => path.join(folder, file)).find((one) => statOf(one)?.isFile());
}
