import type { ChangeFinder, StoredResult } from '../../gaps';
import { groupBy } from '../../group-by';
import type { StoredVerdicts } from '../../query';
import type { ResultStore } from '../results/result-store';

/** The stored verdicts on `files` that still hold. */
export async function verdictsOn(
  store: ResultStore,
  files: string[],
  changes: ChangeFinder,
): Promise<Map<string, StoredVerdicts>> {
  await store.refresh();
  const recorded = new Map<string, StoredVerdicts>();
  for (const file of files) {
    const holding: StoredResult[] = [];
    for (const result of store.resultsOf(file))
      if (!(await changes.changedFile(result))) holding.push(result);
    if (!holding[0]) continue;
    const mutants = holding.flatMap((result) => result.mutants);
    const judged = groupBy(mutants, ({ symbol }) => [symbol]);
    recorded.set(file, {
      verdicts: mutants.map(({ id, symbol, location, label, status, gap }) => ({
        id,
        symbol,
        range: location,
        change: label,
        status,
        gap: gap && { class: gap.class, directive: gap.directive },
      })),
      leftOut: holding[0].mutantCounts.flatMap(([symbol, count]) =>
        (judged.get(symbol)?.length ?? 0) < count ? symbol : [],
      ),
    });
  }
  return recorded;
}
