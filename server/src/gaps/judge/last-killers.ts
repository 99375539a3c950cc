import type { FreshRun } from '../runners/runner';

/** The test file that last killed a mutant of each source file. Running it first saves most kills a run of the whole suite. */
export class LastKillers {
  private readonly bySource = new Map<string, string>();
  private readonly standsAlone = new Map<string, Promise<boolean>>();

  constructor(private readonly runUnmutated: (test: string) => Promise<FreshRun>) {}

  note(source: string, { failure }: FreshRun): void {
    if (failure?.file !== undefined) this.bySource.set(source, failure.file);
  }

  /** Only a file that passes alone can prove a kill alone. Some runners cannot run just one. */
  async of(source: string): Promise<string | undefined> {
    const test = this.bySource.get(source);
    if (test === undefined) return undefined;
    const standsAlone =
      this.standsAlone.get(test) ??
      this.runUnmutated(test).then(({ failure, testFiles }) => !failure && testFiles.length === 1);
    this.standsAlone.set(test, standsAlone);
    return (await standsAlone) ? test : undefined;
  }
}
