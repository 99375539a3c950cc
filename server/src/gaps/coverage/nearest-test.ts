import path from 'node:path';

/** How well a test file already knows the code, each sign outweighing all after it. */
interface Acquaintance {
  owns: boolean;
  runsFunction: boolean;
  loadsFile: boolean;
}

/** The test file in which a test of `file` belongs. Paths are root-relative. */
export function nearestTest(
  file: string,
  tests: string[],
  acquaintanceOf: (test: string) => Acquaintance,
): string | undefined {
  const rank = (test: string): number[] => {
    const { owns, runsFunction, loadsFile } = acquaintanceOf(test);
    const isNamesake = stemOf(test) === stemOf(file);
    const sharedFolders = test.split('/').filter((folder) => file.split('/').includes(folder)).length;
    return [owns, isNamesake && runsFunction, runsFunction, isNamesake, loadsFile, sharedFolders].map(Number);
  };
  const ranked = tests.toSorted().map((test) => ({ test, signs: rank(test) }));
  const better = (a: number[], b: number[]): number =>
    b.map((sign, at) => sign - (a[at] ?? 0)).find(Boolean) ?? 0;
  return ranked.toSorted((a, b) => better(a.signs, b.signs))[0]?.test;
}

/** `cart` for `src/cart.ts`, `src/cart/index.ts` and `test/cart.spec.ts`. */
function stemOf(file: string): string {
  const [stem = ''] = path.posix.basename(file).split('.');
  return stem === 'index' && file.split('/').length > 2
    ? path.posix.basename(path.posix.dirname(file))
    : stem;
}
