import path from 'node:path';
import * as z from 'zod';
import { isOutside, realPathOf, relativeTo } from '../../files';
import { Refusal } from '../../refusal';

/** Not a pattern, as that would go into the schema, and strict clients cannot read `\0` there. */
export const pathText = z
  .string()
  .min(1)
  .refine((text) => !text.includes('\0'), 'A path cannot hold a null character.');

/** Makes a path root-relative. Refuses one outside the project, where the user has not given the agent access. */
export function inRoot(root: string, given: string): string {
  const file = relativeTo(root, realPathOf(path.resolve(root, given)));
  if (!isOutside(file)) return file;
  throw new Refusal(`${given} is outside the project at ${root}.`, 'Give a path inside it.');
}
