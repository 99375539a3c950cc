import { groupBy } from '../../group-by';
import type { GapResults, JudgedMutant, Mutant, Ownership } from '../model';

export function declaredOwners(
  ownerships: readonly Ownership[],
  { file, symbol }: Pick<Mutant, 'file' | 'symbol'>,
): string[] {
  const owning = ownerships.filter(
    ({ path, symbols }) =>
      (file === path || file.startsWith(`${path}/`)) && (symbols?.includes(symbol) ?? true),
  );
  return [...new Set(owning.map(({ test }) => test))];
}

/** The declared owners of one function. If the project declares no owners, the test files that cover its mutants. */
export function ownersOf(ownerships: readonly Ownership[], mutants: readonly JudgedMutant[]): string[] {
  const declared = mutants[0] ? declaredOwners(ownerships, mutants[0]) : [];
  if (ownerships.length > 0) return declared;
  const tests = groupBy(mutants, ({ coveredBy }) => coveredBy.map(({ file }) => file));
  return [...tests].toSorted((a, b) => b[1].length - a[1].length).map(([file]) => file);
}

export interface UnownedFunction {
  file: string;
  symbol: string;
  mutants: number;
}

/** Empty if the project declares no owners. */
export function unownedFunctions({
  files,
  ownerships,
}: Pick<GapResults, 'files' | 'ownerships'>): UnownedFunction[] {
  if (ownerships.length === 0) return [];
  return Object.entries(files).flatMap(([file, { mutants }]) => {
    const counts = new Map<string, number>();
    for (const { symbol } of mutants) if (symbol) counts.set(symbol, (counts.get(symbol) ?? 0) + 1);
    return Array.from(counts, ([symbol, count]) => ({ file, symbol, mutants: count })).filter(
      (owned) => declaredOwners(ownerships, owned).length === 0,
    );
  });
}
