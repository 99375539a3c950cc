import path from 'node:path';
import type { CoverageGap, TypeAnswer } from '../../checks';
import { isTypeScriptFile } from '../../files';
import { groupBy } from '../../group-by';
import { Refusal } from '../../refusal';
import type { TypedFile } from '../../syntax';
import { locateCompiler } from '../../types';
import type { AskOptions, Compilers } from '../threads/compilers';

/** Small enough that a question from the editor does not wait long. */
const BATCH = 40;
const UNLISTED = 'No tsconfig.json includes it, so it is not checked for type errors.';

/** Asks each file's own compiler. Paths are absolute. Throws a `Refusal` if none of the files has a compiler. */
export async function checkFilesByCompiler(
  compilers: Compilers,
  { files, forced, config }: { files: string[]; forced: string[]; config?: string },
  options: AskOptions,
): Promise<TypeAnswer> {
  const [typed, gaps] = [new Map<string, TypedFile>(), new Array<CoverageGap>()];
  const isForced = new Set(forced);
  const refusals = new Map<string, Refusal>();
  const byCompiler = groupBy(files, (file) => {
    try {
      return [JSON.stringify(locateCompiler(path.dirname(file)))];
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refusals.set(file, error);
      return [];
    }
  });
  for (const [file, refusal] of refusals) {
    if (byCompiler.size === 0) throw refusal;
    if (isTypeScriptFile(file))
      gaps.push({ path: file, reason: `${refusal.message} ${refusal.fix}`, required: isForced.has(file) });
  }
  for (const group of byCompiler.values()) {
    for (let first = 0; first < group.length; first += BATCH) {
      const batch = group.slice(first, first + BATCH);
      const question = {
        file: batch[0] ?? '',
        files: batch,
        forced: batch.filter((file) => isForced.has(file)),
        config,
      };
      for (const checked of await compilers.ask('checkFiles', question, options)) {
        if (!typed.has(checked.file)) typed.set(checked.file, checked);
        if (checked.isUnchecked) gaps.push({ path: checked.file, reason: UNLISTED, required: false });
      }
    }
  }
  return { typed: [...typed.values()], gaps };
}
