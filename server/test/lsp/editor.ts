import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import * as lsp from 'vscode-languageserver-protocol/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { CompilerStatus, LiveState, RunOutcome } from '../../../shared/protocol';
import { REPOSITORY } from '../support/project';

export const CLI = path.join(REPOSITORY, 'dist/cli.js');

export const FULL_CAPABILITIES: lsp.ClientCapabilities = {
  textDocument: {
    codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: ['', 'quickfix'] } } },
    completion: { completionItem: { labelDetailsSupport: true }, completionItemKind: { valueSet: [1] } },
    publishDiagnostics: {
      relatedInformation: true,
      tagSupport: { valueSet: [1] },
      codeDescriptionSupport: true,
    },
  },
  window: { workDoneProgress: true },
  workspace: {
    workspaceFolders: true,
    codeLens: { refreshSupport: true },
    didChangeWatchedFiles: { dynamicRegistration: true },
  },
};

type Progress = lsp.WorkDoneProgressBegin | lsp.WorkDoneProgressReport | lsp.WorkDoneProgressEnd;

/** A plain LSP client of the built server. */
export class Editor {
  readonly server;
  readonly exited;
  readonly connection;
  readonly messages: lsp.ShowMessageParams[] = [];
  readonly progress: (Progress & { token: lsp.ProgressToken })[] = [];
  readonly registered: string[] = [];
  /** By URI. */
  readonly compilers = new Map<string, CompilerStatus>();
  /** Every list of diagnostics that was sent, in order. */
  readonly published: lsp.PublishDiagnosticsParams[] = [];
  readonly live: { state: LiveState; detail?: string }[] = [];
  lensRefreshes = 0;
  private readonly diagnostics = new Map<string, lsp.Diagnostic[]>();
  private readonly documents = new Map<string, TextDocument>();

  static async start(folders: string[], overrides: Partial<lsp.InitializeParams> = {}, program = CLI) {
    const editor = new Editor(program);
    await editor.initialize(folders, overrides);
    return editor;
  }

  async initialize(folders: string[], overrides: Partial<lsp.InitializeParams> = {}) {
    const result = await this.connection.sendRequest<lsp.InitializeResult>('initialize', {
      processId: process.pid,
      rootUri: null,
      capabilities: FULL_CAPABILITIES,
      workspaceFolders: folders.map((uri) => ({ uri, name: uri })),
      initializationOptions: { tsOracle: { gaps: { workers: 1, live: false } } },
      ...overrides,
    });
    await this.notify('initialized', {});
    return result.capabilities;
  }

  /** One that has not sent `initialize` yet. */
  constructor(program = CLI) {
    this.server = spawn(process.execPath, [program, 'lsp', '--stdio'], {
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    this.exited = once(this.server, 'exit');
    this.connection = lsp.createMessageConnection(this.server.stdout, this.server.stdin);
    const { connection } = this;
    connection.onNotification('window/showMessage', (message) => void this.messages.push(message));
    connection.onNotification('textDocument/publishDiagnostics', (params) => {
      this.published.push(params);
      this.diagnostics.set(fileURLToPath(params.uri), params.diagnostics);
    });
    connection.onNotification('ts-oracle/compilerStatus', ({ uri, compiler }) => {
      this.compilers.set(uri, compiler);
    });
    connection.onNotification('ts-oracle/liveStatus', (status) => void this.live.push(status));
    connection.onUnhandledProgress(({ token, value }) => this.progress.push({ token, ...value }));
    connection.onRequest('window/workDoneProgress/create', () => null);
    connection.onRequest('workspace/codeLens/refresh', () => {
      this.lensRefreshes++;
    });
    connection.onRequest('client/registerCapability', ({ registrations }: lsp.RegistrationParams) => {
      this.registered.push(...registrations.map(({ method }) => method));
    });
    // Fails the requests that a dead server will never answer.
    connection.onClose(() => connection.dispose());
    connection.listen();
  }

  notify(method: string, params: object) {
    return this.connection.sendNotification(method, params);
  }

  open(uri: string, text: string) {
    const textDocument = { uri, languageId: 'typescript', version: 1, text };
    this.documents.set(uri, TextDocument.create(uri, 'typescript', 1, text));
    return this.notify('textDocument/didOpen', { textDocument });
  }

  close(uri: string) {
    this.documents.delete(uri);
    return this.notify('textDocument/didClose', { textDocument: { uri } });
  }

  text(uri: string, range?: lsp.Range) {
    return this.documents.get(uri)!.getText(range);
  }

  /** Of the first occurrence. */
  rangeOf(uri: string, text: string): lsp.Range {
    const document = this.documents.get(uri)!;
    const start = document.getText().indexOf(text);
    assert.notEqual(start, -1, text);
    return { start: document.positionAt(start), end: document.positionAt(start + text.length) };
  }

  replace(uri: string, old: string, text: string) {
    const document = this.documents.get(uri)!;
    const contentChanges = [{ range: this.rangeOf(uri, old), text }];
    const { version } = TextDocument.update(document, contentChanges, document.version + 1);
    return this.notify('textDocument/didChange', { textDocument: { uri, version }, contentChanges });
  }

  noteChangeOnDisk(uri: string, type: lsp.FileChangeType = lsp.FileChangeType.Changed) {
    return this.notify('workspace/didChangeWatchedFiles', { changes: [{ uri, type }] });
  }

  /** Live runs stay off unless they are asked for, so that a change on disk shows as stale. */
  configure({ gaps = {}, ...rest }: Record<string, unknown>) {
    const tsOracle = { ...rest, gaps: typeof gaps === 'object' ? { live: false, ...gaps } : gaps };
    return this.notify('workspace/didChangeConfiguration', { settings: { tsOracle } });
  }

  execute<Result>(command: string, commandArguments?: unknown[], token = lsp.CancellationToken.None) {
    const params = { command, arguments: commandArguments };
    return this.connection.sendRequest<Result>('workspace/executeCommand', params, token);
  }

  findGaps(...commandArguments: unknown[]) {
    return this.execute<RunOutcome>('ts-oracle.findGaps', commandArguments);
  }

  /** A request about the place where the first occurrence of `text` ends. */
  askAfter<Result>(method: string, uri: string, text: string, token = lsp.CancellationToken.None) {
    const params = { textDocument: { uri }, position: this.rangeOf(uri, text).end };
    return this.connection.sendRequest<Result>(`textDocument/${method}`, params, token);
  }

  actionsAt(uri: string, text: string, context: Partial<lsp.CodeActionContext> = {}) {
    const params = {
      textDocument: { uri },
      range: this.rangeOf(uri, text),
      context: { diagnostics: [], ...context },
    };
    return this.connection.sendRequest<lsp.CodeAction[]>('textDocument/codeAction', params);
  }

  lenses(uri: string) {
    return this.connection.sendRequest<lsp.CodeLens[]>('textDocument/codeLens', { textDocument: { uri } });
  }

  /** Each lens as the line that it is above, and its title, with line numbers and counts of mutants blanked out. */
  async view(uri: string) {
    const lines = this.text(uri).split(/\r?\n/);
    return (await this.lenses(uri)).map(({ range, command }): [line: string, title: string] => [
      lines[range.start.line]!.trim(),
      command!.title.replace(/(\d+ of )?\d+ mutants?/, 'N mutants').replace(/lines \d+-\d+/, 'lines N'),
    ]);
  }

  async titlesAt(uri: string, text: string) {
    return (await this.view(uri)).filter(([line]) => line.includes(text)).map(([, title]) => title);
  }

  async lensAt(uri: string, text: string) {
    const { line } = this.rangeOf(uri, text).start;
    const lens = (await this.lenses(uri)).find(({ range }) => range.start.line === line);
    assert.ok(lens, `There is no lens above ${text}`);
    return lens.command!;
  }

  async click<Result = RunOutcome>(uri: string, text: string) {
    const lens = await this.lensAt(uri, text);
    return this.execute<Result>(lens.command, lens.arguments);
  }

  problems(uri: string) {
    return (this.diagnostics.get(fileURLToPath(uri)) ?? []) as (lsp.Diagnostic & { message: string })[];
  }

  async stop() {
    if (this.server.exitCode === null && this.server.signalCode === null) {
      await this.connection.sendRequest('shutdown');
      await this.connection.sendNotification('exit');
    }
    await this.exited;
  }
}

/** Retries until the check passes. The limit only turns a hang into the check's own failure. */
export async function eventually<Result>(check: () => Result | Promise<Result>): Promise<Result> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await check();
    } catch (error) {
      if (attempt === 2400) throw error;
      await sleep(50);
    }
  }
}
