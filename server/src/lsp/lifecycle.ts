import { isDeepStrictEqual } from 'node:util';
import {
  CodeActionKind,
  DidChangeConfigurationNotification,
  PositionEncodingKind,
  TextDocumentSyncKind,
  type ClientCapabilities,
  type InitializeParams,
  type ServerCapabilities,
} from 'vscode-languageserver';
import { ServerCommand, SETTINGS_SECTION } from '../../../shared/protocol';
import { recordSuccess } from '../storage';
import { uriOf } from './protocol/convert';
import type { Services } from './services';
import type { Session } from './session';
import { readSettings, type Settings } from './settings';

function capabilitiesFor({ textDocument }: ClientCapabilities): ServerCapabilities {
  const codeActionKinds = [CodeActionKind.Empty, CodeActionKind.QuickFix];
  return {
    // Every client must support UTF-16.
    positionEncoding: PositionEncodingKind.UTF16,
    textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
    codeLensProvider: {},
    hoverProvider: true,
    completionProvider: { triggerCharacters: ['.'] },
    codeActionProvider: textDocument?.codeAction?.codeActionLiteralSupport ? { codeActionKinds } : true,
    executeCommandProvider: { commands: Object.values(ServerCommand), workDoneProgress: true },
    workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
  };
}

export function handleLifecycle(
  session: Session,
  { publisher, typeChecks, changeChecks, diskWatch }: Services,
): void {
  const { connection, roots } = session;
  let clientName: string | undefined;
  connection.onInitialize((params) => {
    session.capabilities = params.capabilities;
    session.settings = readSettings(params.initializationOptions) ?? session.settings;
    clientName = params.clientInfo?.name;
    for (const uri of foldersOf(params)) roots.add(uri);
    return { capabilities: capabilitiesFor(params.capabilities), serverInfo: { name: 'ts-oracle' } };
  });
  connection.onInitialized(() => {
    if (session.capabilities.workspace?.workspaceFolders) {
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        for (const { uri } of removed) void roots.remove(uri);
        for (const { uri } of added) roots.add(uri);
        typeChecks.noteSetUp();
        changeChecks.noteChange();
      });
    }
    void diskWatch.start(clientName);
    followSettings(session, () => {
      for (const workspace of roots.all) {
        workspace.runs.noteSettings();
        workspace.autoReview.noteChange();
      }
      publisher.noteResults();
      typeChecks.noteSetUp();
      changeChecks.noteChange();
    });
  });
  connection.onShutdown(async () => {
    typeChecks.stop();
    changeChecks.stop();
    publisher.stop();
    await Promise.all([roots.close(), ...roots.all.map(({ root }) => recordSuccess(root, 'lsp'))]);
  });
  // The library exits the process when the connection is lost.
  process.once('exit', () => void roots.close());
}

function foldersOf({ workspaceFolders, rootUri, rootPath }: InitializeParams): string[] {
  if (workspaceFolders?.length) return workspaceFolders.map(({ uri }) => uri);
  if (rootUri) return [rootUri];
  return rootPath ? [uriOf(rootPath)] : [];
}

/** Some clients send their settings, some only say that they have changed, and some wait to be asked. */
function followSettings(session: Session, onChanged: () => void): void {
  const { connection, capabilities, settings: initial } = session;
  // Our extension always pushes its settings, because some of them are in no settings file.
  const canAsk = capabilities.workspace?.configuration && !initial.ownClient;
  let changes = 0;
  const adopt = (next: Settings): void => {
    if (isDeepStrictEqual(next, session.settings)) return;
    session.settings = next;
    onChanged();
  };
  const ask = (): void => {
    const asked = changes;
    connection.workspace.getConfiguration(SETTINGS_SECTION).then(
      (section: unknown) =>
        asked === changes && adopt(readSettings({ [SETTINGS_SECTION]: section }) ?? initial),
      () => connection.console.warn('The editor did not give its settings.'),
    );
  };
  connection.onDidChangeConfiguration((params) => {
    changes++;
    const sent = readSettings(params.settings);
    if (sent) adopt(sent);
    else if (canAsk) ask();
  });
  if (!canAsk) return;
  ask();
  if (capabilities.workspace?.didChangeConfiguration?.dynamicRegistration) {
    connection.client
      .register(DidChangeConfigurationNotification.type, { section: SETTINGS_SECTION })
      .catch(() => connection.console.warn('The editor will not report changes to its settings.'));
  }
}
