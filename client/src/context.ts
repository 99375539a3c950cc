import { commands } from 'vscode';

/** For the `when` clauses and the walkthrough in `package.json`. */
export function setContext(key: string): void {
  void commands.executeCommand('setContext', `tsOracle.${key}`, true);
}
