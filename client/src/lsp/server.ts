import { EventEmitter, window, workspace, type CancellationToken, type ExtensionContext } from 'vscode';
import type { CommandOverride, Connection, ServerEvents } from './connection';
import { notify } from '../notify';

/** The language server, whether it runs or not. It never starts in Restricted Mode. */
export class Server {
  readonly output = window.createOutputChannel('TS Oracle', { log: true });
  private readonly events: ServerEvents = {
    started: new EventEmitter(),
    compilerStatus: new EventEmitter(),
    gapsChanged: new EventEmitter(),
    liveStatus: new EventEmitter(),
    health: new EventEmitter(),
  };
  readonly onStarted = this.events.started.event;
  readonly onCompilerStatus = this.events.compilerStatus.event;
  readonly onGapsChanged = this.events.gapsChanged.event;
  readonly onLiveStatus = this.events.liveStatus.event;
  readonly onHealth = this.events.health.event;
  private connection?: Connection;

  constructor(
    private readonly context: ExtensionContext,
    private readonly executeCommand: CommandOverride,
  ) {
    context.subscriptions.push(this.output, ...Object.values(this.events));
  }

  get running(): Connection | undefined {
    return this.connection?.isRunning ? this.connection : undefined;
  }

  /** Starts the server if need be. In Restricted Mode there is no connection, and the user is told why. */
  async connect(): Promise<Connection | undefined> {
    if (workspace.isTrusted) {
      const { Connection } = await import('./connection');
      this.connection ??= new Connection(this.context, this.output, this.executeCommand, this.events);
      await this.connection.start();
      return this.connection;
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
}
