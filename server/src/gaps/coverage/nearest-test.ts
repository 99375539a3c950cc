import path from 'node:path';
import { relativeTo } from '../../files';
import type { NearestCoverage } from '../classes/gap-class';
import type { MutantCase } from './mutant-case';
import type { Reach } from './reach';

/** How close a test file already is to the code. Each sign outweighs all those after it. */
interface Closeness {
  owns: boolean;
  runsFunction: boolean;
  loadsFile: boolean;
}

/** For unreached code in a function of `file`, finds what the tests do reach, and where a new test belongs. */
export function nearestCoverageFinder(
  root: string,
  file: string,
  cases: Pick<MutantCase, 'mutant' | 'covering'>[],
  reach: Reach,
): (symbol: string, owners: string[]) => NearestCoverage {
  const relative = (files: string[]): string[] => files.map((test) => relativeTo(root, test));
  const known = new Map<string, NearestCoverage>();
  const find = (symbol: string, owners: string[]): NearestCoverage => {
    const loading = new Set(relative(reach.testsUsing(path.join(root, file))));
    const covering = cases.flatMap((item) => (item.mutant.symbol === symbol ? item.covering : []));
    const running = new Set(covering.flatMap(({ tests }) => tests[0]?.file ?? []));
    return {
      nearestTest: nearestTest(file, relative(reach.testFiles), (test) => ({
        owns: owners.includes(test),
        runsFunction: running.has(test),
        loadsFile: loading.has(test),
      })),
      runs: running.size > 0 ? 'function' : loading.size > 0 ? 'file' : 'nothing',
    };
  };
  return (symbol, owners) => {
    const nearestCoverage = known.get(symbol) ?? find(symbol, owners);
    known.set(symbol, nearestCoverage);
    return nearestCoverage;
  };
}

/** The test file in which a test of `file` belongs. Paths are root-relative. */
function nearestTest(
  file: string,
  tests: string[],
  closenessOf: (test: string) => Closeness,
): string | undefined {
  const rank = (test: string): number[] => {
    const { owns, runsFunction, loadsFile } = closenessOf(test);
    const hasSameName = stemOf(test) === stemOf(file);
    const sharedFolders = test.split('/').filter((folder) => file.split('/').includes(folder)).length;
    return [owns, hasSameName && runsFunction, runsFunction, hasSameName, loadsFile, sharedFolders].map(
      Number,
    );
  };
  const ranked = tests.toSorted().map((test) => ({ test, signs: rank(test) }));
  const better = (a: number[], b: number[]): number =>
    b.map((sign, at) => sign - (a[at] ?? 0)).find(Boolean) ?? 0;
  return ranked.toSorted((a, b) => better(a.signs, b.signs))[0]?.test;
}

/** `cart` for `src/cart.ts`, `src/cart/index.ts` and `test/cart.spec.ts`. */
export function stemOf(file: string): string {
  const [stem = ''] = path.posix.basename(file).split('.');
  return stem === 'index' && file.split('/').length > 2
    ? path.posix.basename(path.posix.dirname(file))
    : stem;
}
