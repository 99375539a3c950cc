import { ignoresGrowing, introducedFindings, typeErrors } from './code';
import type { Detector } from './detector';
import { gapRegression, gapsMissing, gapsStale, survivingMutants, unownedCode } from './gap-report';
import { compilerDrift, configInvalid, doctorEscalation } from './set-up';
import { baselineFailing, flakyTests } from './tests';

/** In display order: by severity, and within one severity, the problems that can hide others first. */
export const DETECTORS: Detector[] = [
  typeErrors,
  baselineFailing,
  doctorEscalation,
  gapRegression,
  configInvalid,
  compilerDrift,
  introducedFindings,
  flakyTests,
  survivingMutants,
  gapsMissing,
  gapsStale,
  unownedCode,
  ignoresGrowing,
];
