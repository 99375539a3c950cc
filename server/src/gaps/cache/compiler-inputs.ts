// What the compiler has read besides the files that git lists: generated types, and those of packages.
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { UNSETTLED } from './disk';
import { nameIn, type Tree } from './tree';

export interface CompilerRecord {
  /** A random key, which is replaced when any input changes. */
  key: string;
  inputs: Map<string, string>;
  /** False while the compiler has given answers but has not yet said which files it read for them. */
  isComplete: boolean;
}

/** The earlier record if it still holds, and else an empty one. */
export async function currentRecord(
  earlier: CompilerRecord | undefined,
  { disk }: Tree,
): Promise<CompilerRecord> {
  if (earlier?.isComplete && (await disk.matches(earlier.inputs))) return earlier;
  return { key: randomUUID(), inputs: new Map(), isComplete: true };
}

/** `looked` holds the absolute paths that the compiler has read or looked for. */
export async function addInputs({ inputs }: CompilerRecord, looked: string[], tree: Tree): Promise<void> {
  // The list is empty if the compiler was restarted after it answered, so its inputs are unknown.
  if (looked.length === 0) inputs.set('.', UNSETTLED);
  const names = looked
    .map((file) => nameIn(tree, path.resolve(file)))
    .filter((name) => !tree.listed.has(name) && !inputs.has(name));
  for (const [name, content] of await tree.disk.digestsOf(names))
    inputs.set(name, tree.disk.isSettled(name) ? content : UNSETTLED);
}
