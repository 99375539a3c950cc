import { VITEST } from './project';

export const IS_NODE_22 = Number.parseInt(process.versions.node) >= 22;

/** Which scripts run a suite. They select it by the words that `describeVersion` adds to its title. */
export interface Selection {
  /** It repeats a suite on a further runner or version. `npm run test:matrix` runs it, and `npm test` does not. */
  isMatrix?: boolean;
  /** CI runs it on Node 22: as well as on Node 20, or in its place. */
  node22?: 'also' | 'only';
}

export function describeVersion(title: string, { isMatrix, node22 }: Selection, body: () => void) {
  const marks = [isMatrix ? ' (matrix)' : '', node22 ? ` (${node22} on Node 22)` : ''];
  (node22 === 'only' && !IS_NODE_22 ? describe.skip : describe)(title + marks.join(''), body);
}

export function describeEachVitest(title: string, body: (vitest: string) => void) {
  for (const version of Object.keys(VITEST))
    describeVersion(
      `${title}, on vitest ${version}`,
      { isMatrix: Number(version) < 4.1, node22: version === '5' ? 'only' : undefined },
      () => body(version),
    );
}

/** It injects faults, or tries many generated inputs. `npm run test:stress` runs it, and `npm test` does not. */
export function describeStress(title: string, body: (this: Mocha.Suite) => void) {
  describe(`${title} (stress)`, body);
}
