import { DiagnosticSeverity, type Diagnostic } from 'vscode-languageserver';
import { DIAGNOSTIC_SOURCE } from '../../../shared/protocol';
import { nameRegion, plural } from '../gaps';
import type { PlacedGap } from '../workspace';
import { toLspRange } from './convert';
import { whyStale } from './wording';

export function gapDiagnostic(gap: PlacedGap): Diagnostic {
  return {
    range: toLspRange(gap.location),
    severity: DiagnosticSeverity.Information,
    source: DIAGNOSTIC_SOURCE,
    code: gap.kind,
    message: (gap.stale ? `Stale (${whyStale(gap.stale)}): ` : '') + describe(gap),
  };
}

/** What was seen, then what to do. */
function describe(gap: PlacedGap): string {
  const [first] = gap.mutants;
  const tests = first?.coveredBy.length ? plural(first.coveredBy.length, 'test') : 'the tests';
  const seen = gap.kind === 'unreached' ? `No test runs ${nameRegion(gap)}.` : `A mutant survived ${tests}.`;
  return first?.gap ? `${seen} ${first.gap.directive}` : seen;
}
