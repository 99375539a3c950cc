// The language client. It takes too long to load during activation, so other files import only its types.
import {
  extensions,
  workspace,
  type CancellationToken,
  type EventEmitter,
  type ExtensionContext,
  type LogOutputChannel,
  type Position,
  type Uri,
} from 'vscode';
import {
  DidChangeConfigurationNotification,
  ExecuteCommandRequest,
  LanguageClient,
  MessageType,
  RevealOutputChannelOn,
  ShowMessageNotification,
  TransportKind,
  type Middleware,
  type ShowMessageParams,
} from 'vscode-languageclient/node';
import * as messages from '../../../shared/messages';
import {
  ServerCommand,
  SETTINGS_SECTION,
  type CompilerUpdate,
  type FailingTest,
  type FunctionWithGaps,
  type GapDetails,
  type GapList,
  type HealthUpdate,
  type LiveStatus,
  type VisibleDocument,
} from '../../../shared/protocol';
import { keepAsking } from '../types/ask-again';
import { hasBuiltInSupport } from '../types/built-in';
import { setContext } from '../context';
import { EchoFilter } from './echo-filter';
import { CHECKED_ON_SAVE, SERVED_DOCUMENTS } from './languages';
import { notifyInBrief } from '../notify';
import { asPlainText } from '../plain-text';
import { RepeatFilter } from '../types/repeat-filter';

/** `.vscode/launch.json` attaches here. */
const DEBUG_PORT = 6009;

/** The commands that a gap's hover links to. */
const LINKED_COMMANDS = [
  ServerCommand.closeGap,
  ServerCommand.openOwner,
  ServerCommand.showDiff,
  ServerCommand.judgeAgain,
  ServerCommand.copyPrompt,
  ServerCommand.acceptGap,
];

/** What the extension does itself when a lens or a script runs one of the server's commands. */
export type CommandOverride = NonNullable<Middleware['executeCommand']>;

export interface ServerEvents {
  started: EventEmitter<void>;
  compilerStatus: EventEmitter<CompilerUpdate>;
  gapsChanged: EventEmitter<void>;
  /** Fires with no value when the server starts or stops. */
  liveStatus: EventEmitter<LiveStatus | void>;
  health: EventEmitter<HealthUpdate>;
}

export class Connection {
  private readonly client: LanguageClient;

  constructor(
    context: ExtensionContext,
    output: LogOutputChannel,
    executeCommand: CommandOverride,
    events: ServerEvents,
  ) {
    const run = { module: context.asAbsolutePath('dist/server.js'), transport: TransportKind.stdio };
    const repeats = new RepeatFilter((uri) =>
      this.client.sendRequest(messages.CheckedRequest, { uri: uri.toString() }),
    );
    const echoes = new EchoFilter();
    this.client = new LanguageClient(
      SETTINGS_SECTION,
      'TS Oracle',
      { run, debug: { ...run, options: { execArgv: [`--inspect=${DEBUG_PORT}`] } } },
      {
        documentSelector: SERVED_DOCUMENTS,
        outputChannel: output,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        initializationOptions: currentSettings,
        markdown: { isTrusted: { enabledCommands: LINKED_COMMANDS } },
        middleware: {
          ...KEEP_TEXT_PLAIN,
          executeCommand,
          async provideCompletionItem(document, position, trigger, token, next) {
            const list = await next(document, position, trigger, token);
            if (list && !Array.isArray(list)) keepAsking(list, document, position);
            return list;
          },
          async provideHover(document, position, token, next) {
            const hover = await next(document, position, token);
            const isOfGap = hover?.contents.some(
              (part) => typeof part !== 'string' && part.value.includes(ServerCommand.showDiff),
            );
            if (isOfGap) setContext('sawGap');
            return hover;
          },
          handleDiagnostics(uri, diagnostics, show) {
            if (CHECKED_ON_SAVE.test(uri.path)) echoes.handle(uri, diagnostics, show);
            else if (hasBuiltInSupport()) repeats.handle(uri, diagnostics, show);
            else show(uri, diagnostics);
          },
        },
      },
    );
    context.subscriptions.push(
      repeats,
      echoes,
      this.client.onDidChangeState(() => {
        if (this.isRunning) events.started.fire();
        repeats.clear();
        echoes.clear();
        events.liveStatus.fire();
        events.gapsChanged.fire();
      }),
      this.client.onNotification(messages.CompilerStatusNotification, (news) =>
        events.compilerStatus.fire(news),
      ),
      this.client.onNotification(messages.GapsChangedNotification, () => events.gapsChanged.fire()),
      this.client.onNotification(messages.LiveStatusNotification, (news) => events.liveStatus.fire(news)),
      this.client.onNotification(messages.HealthNotification, (news) => events.health.fire(news)),
      this.client.onNotification(
        ShowMessageNotification.type,
        ({ type, message, test }: ShowMessageParams & { test?: FailingTest }) => {
          const severity =
            type === MessageType.Error ? 'error' : type === MessageType.Warning ? 'warning' : 'info';
          notifyInBrief(severity, message, test);
        },
      ),
      this.client.onNotification(messages.GapClosedNotification, () => setContext('closedGap')),
      workspace.onDidChangeConfiguration(
        (change) => change.affectsConfiguration(SETTINGS_SECTION) && this.sendSettings(),
      ),
      // The built-in support can be enabled with no reload.
      extensions.onDidChange(() => this.sendSettings()),
    );
  }

  get isRunning(): boolean {
    return this.client.isRunning();
  }

  async start(): Promise<void> {
    await this.client.start();
    setContext('active');
  }

  async stop(): Promise<void> {
    if (this.isRunning) await this.client.stop();
  }

  execute<Answer>(command: string, commandArguments: unknown[], token?: CancellationToken): Promise<Answer> {
    return this.client.sendRequest(
      ExecuteCommandRequest.type,
      { command, arguments: commandArguments },
      token,
    );
  }

  gapDetails(uri: string, ids: string[]): Promise<GapDetails[]> {
    return this.client.sendRequest(messages.GapDetailsRequest, { uri, ids });
  }

  gapList(): Promise<GapList> {
    return this.client.sendRequest(messages.GapListRequest);
  }

  functionsWithGaps(uri: string): Promise<FunctionWithGaps[]> {
    return this.client.sendRequest(messages.FunctionsWithGapsRequest, { uri });
  }

  queryAt(uri: Uri, { line, character }: Position): Promise<string | null> {
    return this.client.sendRequest(messages.QueryAtRequest, {
      textDocument: { uri: uri.toString() },
      position: { line, character },
    });
  }

  reportOf(folder: Uri): Promise<string | null> {
    return this.client.sendRequest(messages.ReportRequest, { uri: folder.toString() });
  }

  doctor(): Promise<string> {
    return this.client.sendRequest(messages.DoctorRequest);
  }

  sendVisible(documents: VisibleDocument[]): Promise<void> {
    return this.client.sendNotification(messages.VisibleNotification, { documents });
  }

  private async sendSettings(): Promise<void> {
    if (!this.isRunning) return;
    await this.client.sendNotification(DidChangeConfigurationNotification.type, {
      settings: currentSettings(),
    });
  }
}

function currentSettings(): object {
  const chosen = workspace.getConfiguration().get<object>(SETTINGS_SECTION);
  return { [SETTINGS_SECTION]: { ...chosen, besideTypeScript: hasBuiltInSupport(), ownClient: true } };
}

const KEEP_TEXT_PLAIN: Middleware = {
  async provideCodeLenses(document, token, next) {
    const lenses = await next(document, token);
    for (const { command } of lenses ?? []) if (command) command.title = asPlainText(command.title);
    return lenses;
  },
  handleWorkDoneProgress(token, progress, next) {
    next(token, progress.kind === 'begin' ? { ...progress, title: asPlainText(progress.title) } : progress);
  },
};
