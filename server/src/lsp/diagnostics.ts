import { DiagnosticSeverity, type Diagnostic } from 'vscode-languageserver';
import { DIAGNOSTIC_SOURCE } from '../../../shared/protocol';
import type { PlacedGap, UnownedFunction } from '../workspace';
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

export function unownedDiagnostic({ file, symbol, location }: UnownedFunction): Diagnostic {
  return {
    range: toLspRange(location),
    severity: DiagnosticSeverity.Warning,
    source: DIAGNOSTIC_SOURCE,
    code: 'unowned',
    message: `No test file owns ${symbol}. Add "// @owns ${file}#${symbol}" to the one that is to answer for it.`,
  };
}
