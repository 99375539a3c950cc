// Offers `ts-oracle mcp` to the editor's own agents. The editor starts it when one of them wants a tool.
import * as vscode from 'vscode';
import { version } from '../../package.json';
import { SETTINGS_SECTION } from '../../shared/protocol';
import { isProject } from './lsp/start-up';

/** The MCP API of VS Code 1.101 and later. The extension is built with the types of an older version. */
interface McpApi {
  lm: object & { registerMcpServerDefinitionProvider?: (id: string, provider: object) => vscode.Disposable };
  McpStdioServerDefinition?: new (
    label: string,
    command: string,
    args: string[],
    env: object,
    version: string,
  ) => object;
}

export function offerMcpServers(context: vscode.ExtensionContext): { dispose(): unknown }[] {
  const { lm, McpStdioServerDefinition: Definition }: McpApi = vscode;
  if (!lm.registerMcpServerDefinitionProvider || !Definition) return [];
  const { workspace } = vscode;

  const definitions = (): object[] => {
    const settings = workspace.getConfiguration(SETTINGS_SECTION);
    if (!workspace.isTrusted || !settings.get('mcp.enabled')) return [];
    const folders = (workspace.workspaceFolders ?? []).filter(({ uri }) => isProject(uri.fsPath));
    return folders.map(
      ({ name, uri }) =>
        new Definition(
          folders.length > 1 ? `TS Oracle (${name})` : 'TS Oracle',
          // The MCP server runs the tests on its own Node, so it must be started with the user's Node, not the editor's.
          settings.get<string>('nodePath') || 'node',
          [
            context.asAbsolutePath('dist/cli.js'),
            'mcp',
            '--root',
            uri.fsPath,
            ...(settings.get('checks.native') ? ['--native'] : []),
          ],
          {},
          version,
        ),
    );
  };
  const changed = new vscode.EventEmitter<void>();
  return [
    changed,
    workspace.onDidGrantWorkspaceTrust(() => changed.fire()),
    workspace.onDidChangeWorkspaceFolders(() => changed.fire()),
    workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration(SETTINGS_SECTION) && changed.fire(),
    ),
    lm.registerMcpServerDefinitionProvider('ts-oracle', {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: definitions,
    }),
  ];
}
