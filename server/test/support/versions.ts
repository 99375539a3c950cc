import { VITEST } from './project';

/** Declares a suite for each vitest. CI runs those named "vitest 5" again on Node 22. */
export function describeEachVitest(title: string, body: (vitest: string) => void) {
  for (const version of Object.keys(VITEST)) {
    describe(`${title}, on vitest ${version}`, function () {
      before(function () {
        if (version !== '5' || Number.parseInt(process.versions.node) >= 22) return;
        console.log('    Skipped: vitest 5 needs Node 22.');
        this.skip();
      });
      body(version);
    });
  }
}
