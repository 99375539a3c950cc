import { DiagnosticSeverity, uinteger, type Diagnostic, type Range } from 'vscode-languageserver';
import { showControls } from '../../../../shared/escape';
import { DIAGNOSTIC_SOURCE } from '../../../../shared/protocol';
import { directiveOf, type FoldedGap } from '../../gaps';
import type { UnownedFunction } from '../../workspace';
import { toLspRange } from '../protocol/convert';

export function gapDiagnostic(gap: FoldedGap): Diagnostic {
  const [range, { class: code }] = [toLspRange(gap.location), gap.mutants[0].gap];
  return {
    range: code === 'unreached' ? range : firstLineOf(range),
    severity: DiagnosticSeverity.Information,
    source: DIAGNOSTIC_SOURCE,
    code,
    message: showControls(directiveOf(gap)),
  };
}

export function unownedDiagnostic({ file, symbol, location }: UnownedFunction): Diagnostic {
  return {
    range: toLspRange(location),
    severity: DiagnosticSeverity.Warning,
    source: DIAGNOSTIC_SOURCE,
    code: 'unowned',
    message: showControls(
      `No test file owns ${symbol}. Add "// @owns ${file}#${symbol}" to the test file that should test it.`,
    ),
  };
}

/** Underlining a whole block would hide the gaps inside it. A client reads a column past the end as the line's end. */
function firstLineOf({ start, end }: Range): Range {
  return { start, end: end.line > start.line ? { line: start.line, character: uinteger.MAX_VALUE } : end };
}
