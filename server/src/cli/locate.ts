import { createReadStream, existsSync } from 'node:fs';
import path from 'node:path';
import { isOutside, realPathOf, relativeTo } from '../files';
import { readCode } from '../workspace';

/** Resolves a path from the current folder, as a shell completes it, or else from the root, as our output prints it. */
export function locate(root: string, file: string): string {
  const bases = isOutside(relativeTo(root, process.cwd())) ? [root, process.cwd()] : [process.cwd(), root];
  const candidates = bases.map((base) => path.resolve(base, file));
  const found = candidates.find((candidate) => existsSync(candidate)) ?? candidates[0] ?? file;
  return realPathOf(found);
}

/** Reads the file that an option names, where "-" is standard input. */
export async function readInput(source: string, mostBytes?: number): Promise<{ name: string; text: string }> {
  const name = source === '-' ? 'Standard input' : source;
  return {
    name,
    text: await readCode(name, source === '-' ? process.stdin : createReadStream(source), mostBytes),
  };
}
