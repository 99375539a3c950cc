import type { Failure } from '../probe/core/protocol';

/** Whether the same test fails in `known`. A failure there that names no test stands for its whole file. */
export function isAmong({ file, test }: Failure, known: readonly Failure[] = []): boolean {
  return known.some((other) => {
    const titles = other.test?.titles ?? [];
    const isSameTest = titles.length === 0 || JSON.stringify(titles) === JSON.stringify(test?.titles);
    return file !== undefined && other.file === file && isSameTest;
  });
}
