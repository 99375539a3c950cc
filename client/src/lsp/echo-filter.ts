import { DiagnosticSeverity, languages, type Diagnostic, type Disposable, type Uri } from 'vscode';
import { DIAGNOSTIC_SOURCE } from '../../../shared/protocol';

type Show = (uri: Uri, diagnostics: Diagnostic[]) => void;

/** Hides what the extension of another language already shows: a syntax error, and what its own checker says. */
export class EchoFilter implements Disposable {
  private readonly held = new Map<string, { sent: Diagnostic[]; shown: Diagnostic[]; show: Show }>();
  private readonly subscription = languages.onDidChangeDiagnostics(({ uris }) => {
    for (const uri of uris) {
      const own = this.held.get(uri.toString());
      const shown = own && withoutEchoes(uri, own.sent);
      if (own && shown && shown.length !== own.shown.length) own.show(uri, (own.shown = shown));
    }
  });

  handle(uri: Uri, sent: Diagnostic[], show: Show): void {
    const shown = withoutEchoes(uri, sent);
    if (sent.length > 0) this.held.set(uri.toString(), { sent, shown, show });
    else this.held.delete(uri.toString());
    show(uri, shown);
  }

  clear(): void {
    this.held.clear();
  }

  dispose(): void {
    this.subscription.dispose();
  }
}

/** Two parsers seldom put one syntax error in the same place, so any error of the other's stands for it. */
function withoutEchoes(uri: Uri, ours: Diagnostic[]): Diagnostic[] {
  const theirs = languages.getDiagnostics(uri).filter(({ source }) => source !== DIAGNOSTIC_SOURCE);
  return ours.filter(({ code, range, severity }) => {
    const rule = String(typeof code === 'object' ? code.value : code);
    if (rule === 'syntax/error') return !theirs.some((other) => other.severity === DiagnosticSeverity.Error);
    const isSame = (other: Diagnostic): boolean =>
      other.severity === severity && other.range.start.line === range.start.line;
    return !rule.startsWith('native/') || !theirs.some(isSame);
  });
}
