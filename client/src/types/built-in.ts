// What we know of the editor's own TypeScript support.
import { commands, extensions, languages, type Diagnostic, type Uri } from 'vscode';

const EXTENSIONS = ['vscode.typescript-language-features', 'TypeScriptTeam.native-preview'];

/** A disabled extension is not listed. */
export function hasBuiltInSupport(): boolean {
  return EXTENSIONS.some((id) => extensions.getExtension(id));
}

export function builtInDiagnostics(uri: Uri): Diagnostic[] {
  return languages.getDiagnostics(uri).filter(({ source }) => source === 'ts');
}

/** Resolves when its server has checked the file, which for a project that is still loading takes long. */
export async function builtInHasChecked(uri: Uri): Promise<void> {
  // The built-in server checks a config along with the code, and logs an error if asked about the config itself.
  if (uri.path.endsWith('.json')) return;
  try {
    await commands.executeCommand('typescript.tsserverRequest', 'semanticDiagnosticsSync', { file: uri });
  } catch {
    // TypeScript 7's support has no such command.
  }
}
