import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import satisfies from 'semver/functions/satisfies';
import { findUp } from '../../../files';
import { readText } from '../../../text';
import { cannotStart } from './process-group';

export async function nodeVersion(node: string): Promise<string> {
  if (node === process.execPath) return process.version;
  const { stdout } = await promisify(execFile)(node, ['--version'], { windowsHide: true }).catch(
    (error: Error) => {
      throw cannotStart(node, error);
    },
  );
  return stdout.trim();
}

/** An editor often finds another Node than the terminal, where a version manager has chosen one. */
export async function nodeMismatch(node: string, folder: string): Promise<string | undefined> {
  for (const name of ['.nvmrc', '.node-version']) {
    const owner = findUp(folder, name);
    const text = owner ? await readText(path.join(owner, name)).catch(() => '') : '';
    const wanted = /^v?(\d+(?:\.\d+){0,2})\s*$/m.exec(text)?.[1];
    if (wanted === undefined) continue;
    const version = await nodeVersion(node);
    return satisfies(version, wanted)
      ? undefined
      : `They ran on Node ${version}, and ${name} asks for ${wanted}.`;
  }
  return undefined;
}
