import { sameAtBoundary } from './boundary';
import { capacityHint } from './capacity';
import type { Prover } from './equivalence';
import { matchLength } from './match-length';
import { presenceOnly } from './presence';
import { ruledOutGuard } from './ruled-out';
import { unusedResult } from './unused-result';

const PROVERS: Prover[] = [
  sameAtBoundary,
  ruledOutGuard,
  capacityHint,
  unusedResult,
  matchLength,
  presenceOnly,
];

export const equivalenceOf: Prover = (source, subject) =>
  PROVERS.map((prove) => prove(source, subject)).find(Boolean);
