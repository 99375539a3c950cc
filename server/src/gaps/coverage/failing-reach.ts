import type { Baseline } from '../baseline/baseline';
import type { Failure } from '../probe/core/protocol';
import type { TestFile } from '../runners/runner';

/**
 * Returns a function that finds a failing test which reaches a mutant, or might if it ran. A failing import or hook
 * keeps tests from running, so those count for every source file that they may load.
 */
export function failingTestFinder(
  { files, broken }: Baseline,
  mayLoad: (source: string) => (unit: TestFile) => boolean,
): (source: string) => (switchNumber?: number) => Failure | undefined {
  const setAside = files.flatMap((baseline) => baseline.setAside.map((test) => ({ ...test, baseline })));
  const bySwitch = new Map<number | undefined, Failure>(
    setAside.flatMap(({ switches, failure }) => switches.map((number) => [number, failure])),
  );
  return (source) => {
    const isLoadedBy = broken.length > 0 ? mayLoad(source) : () => false;
    const inHook = setAside.find(
      ({ failure, baseline }) => failure.by === 'hook' && baseline.recordings[0]?.loaded.includes(source),
    );
    const unseen = (broken.find(({ file }) => isLoadedBy(file)) ?? inHook)?.failure;
    return (switchNumber) => bySwitch.get(switchNumber) ?? unseen;
  };
}
