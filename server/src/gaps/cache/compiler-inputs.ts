// What the compiler has read besides the files that git lists: generated types, and those of packages.
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { UNSETTLED } from './disk';
import { nameIn, type Tree } from './tree';

export interface CompilerRecord {
  /** Kept for as long as every input is as recorded. */
  key: string;
  inputs: Map<string, string>;
  /** False from an answer of the compiler until it has said what it read for that. */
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
  // It is empty if the compiler was started anew after its answers.
  if (looked.length === 0) inputs.set('.', UNSETTLED);
  const names = looked
    .map((file) => nameIn(tree, path.resolve(file)))
    .filter((name) => !tree.listed.has(name) && !inputs.has(name));
  for (const [name, content] of await tree.disk.digestsOf(names))
    inputs.set(name, tree.disk.isSettled(name) ? content : UNSETTLED);
}
