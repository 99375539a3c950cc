import { DiagnosticSeverity, type Diagnostic } from 'vscode-languageserver';
import type { PlacedGap } from '../workspace';
import { toLspRange } from './convert';
import { count, whyStale } from './wording';

export function gapDiagnostic(gap: PlacedGap): Diagnostic {
  return {
    range: toLspRange(gap.location),
    severity: DiagnosticSeverity.Information,
    source: 'ts-oracle',
    code: gap.kind,
    message: (gap.stale ? `Stale (${whyStale(gap.stale)}): ` : '') + describe(gap),
  };
}

function describe({ kind, mutants }: PlacedGap): string {
  return kind === 'unreached'
    ? `No test runs this code (${count(mutants.length, 'mutant')}).`
    : `No test notices this change: ${mutants.map(({ label }) => label).join(', ')}`;
}
