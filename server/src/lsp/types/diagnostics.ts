import { join } from 'node:path';
import {
  CodeActionKind,
  DiagnosticSeverity,
  DiagnosticTag,
  Range,
  type CodeAction,
  type Diagnostic,
} from 'vscode-languageserver';
import { showControls } from '../../../../shared/escape';
import { DIAGNOSTIC_SOURCE } from '../../../../shared/protocol';
import type { Finding } from '../../checks';
import type { CompilerDiagnostic } from '../../types';
import type { TypeService } from '../../workspace';
import { toLspRange, uriOf } from '../protocol/convert';
import { linkToRule } from '../checks/rule-links';

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  message: DiagnosticSeverity.Information,
  suggestion: DiagnosticSeverity.Hint,
};

/** A new finding that the config lowers to `hint` is still listed in the Problems panel. */
const FINDING_SEVERITIES = { ...SEVERITIES, hint: DiagnosticSeverity.Information };

export function compilerDiagnostic(types: TypeService, diagnostic: CompilerDiagnostic): Diagnostic {
  const { range, category, code, message, unused, related } = diagnostic;
  return {
    range: toLspRange(range),
    severity: SEVERITIES[category],
    source: DIAGNOSTIC_SOURCE,
    code,
    message,
    tags: unused ? [DiagnosticTag.Unnecessary] : undefined,
    relatedInformation: related.map((other) => ({
      location: { uri: uriOf(types.asGiven(other.file)), range: toLspRange(other.range) },
      message: other.message,
    })),
  };
}

/** What was already there at `HEAD` is only a hint. */
export function findingDiagnostic(root: string, finding: Finding): Diagnostic {
  const { rule, severity, message, help, range, introduced, related } = finding;
  return {
    range: toLspRange(range),
    severity: introduced ? FINDING_SEVERITIES[severity] : DiagnosticSeverity.Hint,
    source: DIAGNOSTIC_SOURCE,
    code: rule,
    codeDescription: { href: linkToRule(rule) },
    message: showControls(`${message} ${help}`),
    relatedInformation: related?.map((other) => ({
      location: { uri: uriOf(join(root, other.path)), range: toLspRange(other.range) },
      message: other.message,
    })),
  };
}

/** Marks a file that was not checked, so that it is not mistaken for a clean one. */
export function notCheckedDiagnostic(reason: string): Diagnostic {
  return {
    range: Range.create(0, 0, 0, 0),
    severity: DiagnosticSeverity.Information,
    source: DIAGNOSTIC_SOURCE,
    code: 'not-checked',
    message: showControls(`The checks of this file are incomplete. ${reason}`),
  };
}

export function quickFix(uri: string, finding: Finding): CodeAction | undefined {
  const { fix } = finding;
  if (!fix) return undefined;
  return {
    title: fix.title,
    kind: CodeActionKind.QuickFix,
    diagnostics: [findingDiagnostic('', { ...finding, related: undefined })],
    edit: { changes: { [uri]: [{ range: toLspRange(fix.range), newText: fix.text }] } },
  };
}
