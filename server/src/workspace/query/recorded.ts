import path from 'node:path';
import { inputChecker, type GapResults } from '../../gaps';
import type { StoredVerdicts } from '../../query';
import type { Edits } from '../../git';
import { groupBy } from '../../group-by';
import { readTextIfPresent } from '../../text';

/** The stored verdicts that are true for the disk with these overlays on it. */
export async function verdictsOn(
  root: string,
  results: GapResults | undefined,
  files: string[],
  overlays: Edits,
): Promise<Map<string, StoredVerdicts>> {
  const changedInput = inputChecker(root, overlays);
  const recorded = new Map<string, StoredVerdicts>();
  for (const file of files) {
    const result = results?.files[file];
    if (!results || !result) continue;
    const text = overlays.has(file) ? overlays.get(file) : await readTextIfPresent(path.join(root, file));
    if (text !== result.source || (await changedInput(results, file)) !== undefined) continue;
    const judged = groupBy(result.mutants, ({ symbol }) => [symbol]);
    recorded.set(file, {
      verdicts: result.mutants.map(({ id, symbol, location, label, status, gap }) => ({
        id,
        symbol,
        range: location,
        change: label,
        status,
        gap: gap && { class: gap.class, directive: gap.directive },
      })),
      leftOut: result.mutantCounts.flatMap(([symbol, count]) =>
        (judged.get(symbol)?.length ?? 0) < count ? symbol : [],
      ),
    });
  }
  return recorded;
}
