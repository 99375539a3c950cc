import { DiagnosticSeverity, type Diagnostic } from 'vscode-languageserver';
import { DIAGNOSTIC_SOURCE } from '../../../shared/protocol';
import type { PlacedGap } from '../workspace';
import { toLspRange } from './convert';
import { whyStale } from './wording';

export function gapDiagnostic(gap: PlacedGap): Diagnostic {
  return {
    range: toLspRange(gap.location),
    severity: DiagnosticSeverity.Information,
    source: DIAGNOSTIC_SOURCE,
    code: gap.mutants[0].gap.class,
    message: (gap.stale ? `Stale (${whyStale(gap.stale)}): ` : '') + gap.mutants[0].gap.directive,
  };
}
