import { spawn } from 'node:child_process';
import { EventEmitter } from 'node:events';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import * as lsp from 'vscode-languageserver-protocol/node';
import { LiveStatusNotification } from '../../shared/messages';
import { ServerCommand } from '../../shared/protocol';

const CLI = path.join(__dirname, '..', '..', 'dist', 'cli.js');

interface Editor {
  connection: lsp.ProtocolConnection;
  /** `refresh` when the lenses have changed, and each state of the live runs. */
  events: EventEmitter;
  uriOf: (file: string) => string;
  /** Opens a file, and returns a function that counts its lenses on gaps. */
  open: (file: string) => Promise<() => Promise<number>>;
  close: () => Promise<void>;
}

/** Starts the language server as an editor does. */
export async function startEditor(project: string): Promise<Editor> {
  const uriOf = (file: string): string => pathToFileURL(path.join(project, file)).href;
  const server = spawn(process.execPath, [CLI, 'lsp', '--stdio'], { stdio: ['pipe', 'pipe', 'inherit'] });
  const connection = lsp.createProtocolConnection(server.stdout, server.stdin);
  const events = new EventEmitter();
  connection.onRequest(lsp.CodeLensRefreshRequest.type, () => void events.emit('refresh'));
  connection.onRequest(lsp.ShowMessageRequest.type, () => null);
  connection.onNotification(LiveStatusNotification, ({ state, detail }) => {
    events.emit(state === 'failing' ? 'error' : state, new Error(detail));
  });
  connection.listen();
  await connection.sendRequest(lsp.InitializeRequest.type, {
    processId: process.pid,
    rootUri: uriOf(''),
    capabilities: { workspace: { codeLens: { refreshSupport: true } } },
    initializationOptions: { tsOracle: { gaps: { workers: 2 }, nodePath: process.execPath } },
  });
  return {
    connection,
    events,
    uriOf,
    async open(file) {
      const text = readFileSync(path.join(project, file), 'utf8');
      const textDocument = { uri: uriOf(file), languageId: 'typescript', version: 1, text };
      await connection.sendNotification(lsp.DidOpenTextDocumentNotification.type, { textDocument });
      return async () => {
        const lenses = await connection.sendRequest(lsp.CodeLensRequest.type, { textDocument });
        const ofGaps: unknown[] = [ServerCommand.showGap, ServerCommand.closeGap];
        return lenses?.filter(({ command }) => ofGaps.includes(command?.command)).length ?? 0;
      };
    },
    async close() {
      await connection.sendRequest(lsp.ShutdownRequest.type);
      await connection.sendNotification(lsp.ExitNotification.type);
    },
  };
}
