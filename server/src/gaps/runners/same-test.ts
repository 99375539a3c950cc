import type { Failure } from '../probe/core/protocol';

/** Whether the same test fails in `known`. A failure there that names no test stands for its whole file. */
export function isAmong({ file, test }: Failure, known: readonly Failure[] = []): boolean {
  return known.some((other) => {
    const titles = other.test?.titles ?? [];
    const isSameTest = titles.length === 0 || JSON.stringify(titles) === JSON.stringify(test?.titles);
    return file !== undefined && other.file === file && isSameTest;
  });
}

/**
 * Whether the new failures may all be tests of `known` under other names, as a mutant can change a computed name. For
 * that, each needs a test of its file that no longer fails under its own name.
 */
export function mayAllBeRenamed(failures: readonly Failure[], known: readonly Failure[] = []): boolean {
  const added = failures.filter((one) => !isAmong(one, known));
  const missing = known.filter((one) => !isAmong(one, failures));
  const countIn = (list: Failure[], file?: string): number => list.filter((one) => one.file === file).length;
  return (
    added.length > 0 &&
    added.every(({ file, test }) => test?.titles.length && countIn(added, file) <= countIn(missing, file))
  );
}
