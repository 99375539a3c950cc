import {
  EventEmitter,
  window,
  workspace,
  type CancellationToken,
  type Disposable,
  type ExtensionContext,
} from 'vscode';
import type { CompilerUpdate, HealthUpdate, LiveStatus } from '../../../shared/protocol';
import type { CommandOverride, Connection } from './connection';
import { notify } from '../notify';

/** The language server, whether it runs or not. It never starts in Restricted Mode. */
export class Server implements Disposable {
  readonly output = window.createOutputChannel('TS Oracle', { log: true });
  private readonly compilerStatus = new EventEmitter<CompilerUpdate>();
  readonly onCompilerStatus = this.compilerStatus.event;
  private readonly gapsChanged = new EventEmitter<void>();
  readonly onGapsChanged = this.gapsChanged.event;
  /** Fires with no value when the server starts or stops. */
  private readonly liveStatus = new EventEmitter<LiveStatus | void>();
  readonly onLiveStatus = this.liveStatus.event;
  private readonly health = new EventEmitter<HealthUpdate>();
  readonly onHealth = this.health.event;
  private connection?: Connection;

  constructor(
    private readonly context: ExtensionContext,
    private readonly executeCommand: CommandOverride,
  ) {}

  get running(): Connection | undefined {
    return this.connection?.isRunning ? this.connection : undefined;
  }

  /** Starts the server if need be. In Restricted Mode there is no connection, and the user is told why. */
  async connect(): Promise<Connection | undefined> {
    if (workspace.isTrusted) {
      const connection = await this.loadConnection();
      await connection.start();
      return connection;
    }
    notify('warning', "TS Oracle runs this project's compiler and tests, so it is off in Restricted Mode.", {
      title: 'Manage Workspace Trust',
      command: 'workbench.trust.manage',
    });
    return undefined;
  }

  /** Runs a server command without the extension's own handling of it. Undefined in Restricted Mode. */
  async execute<Answer>(
    command: string,
    commandArguments: unknown[],
    token?: CancellationToken,
  ): Promise<Answer | undefined> {
    const connection = await this.connect();
    return connection?.execute(command, commandArguments, token);
  }

  async restart(): Promise<void> {
    // If the server does not answer the shutdown, it is killed and `stop` rejects. The restart goes on.
    await this.stop().catch(() => undefined);
    await this.connect();
  }

  async stop(): Promise<void> {
    await this.connection?.stop();
  }

  dispose(): void {
    const { connection, output, compilerStatus, gapsChanged, liveStatus, health } = this;
    for (const part of [connection, output, compilerStatus, gapsChanged, liveStatus, health]) part?.dispose();
  }

  private async loadConnection(): Promise<Connection> {
    const { Connection } = await import('./connection');
    return (this.connection ??= new Connection({
      module: this.context.asAbsolutePath('dist/server.js'),
      output: this.output,
      executeCommand: this.executeCommand,
      onStartOrStop: () => {
        this.liveStatus.fire();
        this.gapsChanged.fire();
      },
      onCompilerStatus: (news) => this.compilerStatus.fire(news),
      onGapsChanged: () => this.gapsChanged.fire(),
      onLiveStatus: (status) => this.liveStatus.fire(status),
      onHealth: (news) => this.health.fire(news),
    }));
  }
}
