// Detectors for tests that fail with no mutant.
import { quote } from '../../text';
import type { Baselines, TestFailure } from '../signals/baseline';
import type { Listing } from '../signals/model';
import { atFiles, briefOn, type Detection, type Detector } from './detector';

export const baselineFailing: Detector = {
  id: 'baseline-failing',
  severity: 'high',
  signal: 'baseline',
  detect({ baseline }) {
    const packages = baseline.value?.filter(({ failing }) => failing) ?? [];
    const failures = packages.flatMap(({ failing }) => failing ?? []);
    if (!failures[0]) return undefined;
    const isStale = baseline.state === 'stale';
    return {
      ...placesOf(failures),
      detail: `The tests failed when they last ran.${isStale ? ' Files have changed since.' : ''}${causeWithoutFile(failures[0])}`,
      next: isStale ? 'Run them again.' : 'Make them pass, and run them again.',
      action: rerun('Run the tests again', packages),
    };
  },
};

export const flakyTests: Detector = {
  id: 'flaky-tests',
  severity: 'medium',
  signal: 'baseline',
  detect({ baseline, content }) {
    const packages = baseline.value?.filter(({ flaky }) => flaky) ?? [];
    const failures = packages.flatMap(({ flaky }) => flaky ?? []);
    if (!failures[0]) return undefined;
    const mayBeFixed = failures.some((failure) => failure.content !== content);
    const { evidence, ...listing } = placesOf(failures);
    return {
      ...listing,
      evidence: `${evidence}${mayBeFixed ? '+' : ''}`,
      detail: `A test both passed and failed on the same code.${mayBeFixed ? ' Files have changed since.' : ''}${causeWithoutFile(failures[0])}`,
      next: mayBeFixed ? 'If that was the fix, run the tests again.' : 'Make it pass every time.',
      action: mayBeFixed ? rerun('Run the flaky tests again', packages) : briefOn('the flaky test'),
    };
  },
};

function rerun(summary: string, packages: Baselines): Detection['action'] {
  return { kind: 'rerun-baseline', summary, targets: packages.map(({ folder }) => folder) };
}

function placesOf(failures: TestFailure[]): Listing {
  const { evidence } = atFiles(failures.map(({ file, cause }) => ({ path: file, text: cause })));
  return {
    ...atFiles(failures.map(({ file, cause, fix }) => ({ path: file, text: quote(`${cause} ${fix}`) }))),
    evidence,
  };
}

function causeWithoutFile({ file, cause }: TestFailure): string {
  return file === undefined ? ` ${quote(cause)}` : '';
}
