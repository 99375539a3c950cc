import path from 'node:path';
import type { ImportRequest, ResolvedImport, ServedFiles } from '../../probe/core/protocol';
import { openChannel, type Channel } from '../../probe/node/channel';
import type { ProcessGroup } from '../process/process-group';
import { NEVER_STARTED, watchedWorker } from '../process/worker-handle';
import { launchWithSocket } from '../process/worker-process';
import { SessionEnded, type SourceChange, type TestWorker, type RunnerContext } from '../runner';
import type { Invocation } from '../script/invocation';
import type {
  Bundles,
  Discovery,
  DriverApi,
  TestWorkerApi,
  WorkerIdentity,
  WorkerSpec,
  SessionApi,
} from './messages';

const TEARDOWN_MS = 10_000;
const STOP_MS = 1500;

/** How to start the drivers of one package. */
export interface DriverSetUp {
  /** The name of the driver's bundle. */
  script: string;
  folder: string;
  vitest: { home: string; version: string };
  /** The folder of the package whose program the test script calls. */
  home: string;
  /** One for each driver. */
  invocations: Invocation[];
}

interface Connection {
  channel: Channel<TestWorkerApi>;
  identity: WorkerIdentity;
}

/** Controls one driver process, and the test workers that it starts. */
export class DriverHandle {
  private readonly group: ProcessGroup;
  private readonly connected: Promise<Channel<DriverApi>>;
  private readonly expected = new Map<number, (connection: Connection) => void>();
  private readonly workers = new Set<Channel<TestWorkerApi>>();
  private spare?: { group: string; connection: Promise<Connection | undefined> };
  private nextWorkerId = 1;
  private readonly stop = (): void => void this.close();
  private served: ServedFiles = {};
  private bundles: Bundles = {};
  private ignoresUnhandledErrors = false;
  private closing?: Promise<void>;

  constructor(
    private readonly setUp: DriverSetUp,
    private readonly invocation: Invocation,
    private readonly context: RunnerContext,
  ) {
    const { group, server } = launchWithSocket(context, {
      args: [...invocation.nodeArgs, path.join(__dirname, setUp.script)],
      folder: setUp.folder,
      variables: invocation.variables,
    });
    this.group = group;
    this.connected = new Promise((resolve, reject) => {
      this.group.exited.then(() => reject(this.endedEarly()), reject);
      server.on('error', reject).on('connection', (socket) => {
        const api: SessionApi = {
          hello: (identity) =>
            identity ? this.expected.get(identity.workerId)?.({ channel, identity }) : resolve(channel),
        };
        const channel = openChannel<DriverApi & TestWorkerApi>(socket, api);
      });
    });
    context.signal.addEventListener('abort', this.stop);
  }

  async open(): Promise<Discovery> {
    const request = { home: this.setUp.home, args: this.invocation.args, scratch: this.context.scratch };
    const discovery = await (await this.connected).remote.open(request);
    this.ignoresUnhandledErrors = discovery.ignoresUnhandledErrors;
    return discovery;
  }

  async start(served: ServedFiles): Promise<boolean> {
    this.served = served;
    return (await this.connected).remote
      .start({ root: this.context.root, scratch: this.context.scratch, served })
      .then(
        (bundles) => {
          this.bundles = bundles;
          return true;
        },
        () => false,
      );
  }

  async refresh(change: SourceChange): Promise<boolean> {
    this.served = change.served;
    const changed = await (await this.connected).remote.refresh(change);
    if (!changed) return false;
    this.bundles = changed.bundles;
    // If a worker has died, its next job reports that.
    await Promise.allSettled([...this.workers].map((worker) => worker.remote.forgetCode(changed)));
    return true;
  }

  async mainProcessUse(): Promise<ReturnType<DriverApi['mainProcessUse']>> {
    return (await this.connected).remote.mainProcessUse();
  }

  async resolveImports(project: string, requests: ImportRequest[]): Promise<ResolvedImport[]> {
    return (await this.connected).remote
      .resolveImports(project, requests)
      .catch(() => requests.map(() => 'unknown'));
  }

  startSpare(spec: WorkerSpec): void {
    if (this.spare?.group === spec.group) return;
    // A test worker ends when its socket closes.
    void this.spare?.connection.then((other) => other?.channel.remote.$close());
    this.spare = { group: spec.group, connection: this.launch(spec).catch(() => undefined) };
  }

  async startWorker(spec: WorkerSpec, reusable: boolean): Promise<TestWorker> {
    const driver = await this.connected;
    const { root, scratch, signal } = this.context;
    const connection = (await this.takeSpare(spec)) ?? (await this.launch(spec));
    signal.throwIfAborted();
    if (!connection) return NEVER_STARTED;

    const { channel, identity } = connection;
    const stop = async (): Promise<void> => {
      await driver.remote.stopWorker(identity).catch(() => undefined);
      await channel.closed;
    };
    const configured = channel.remote.configure({
      root,
      scratch,
      reusable,
      sequence: spec.sequence,
      served: this.served,
      bundles: this.bundles,
      home: this.setUp.vitest.home,
      ignoresUnhandledErrors: this.ignoresUnhandledErrors,
    });
    this.workers.add(channel);
    void channel.closed.then(() => this.workers.delete(channel));
    return watchedWorker(this.context, channel, configured, stop);
  }

  close(): Promise<void> {
    return (this.closing ??= this.shutDown());
  }

  private async launch({ file, project }: WorkerSpec): Promise<Connection | undefined> {
    const driver = await this.connected;
    const workerId = this.nextWorkerId++;
    return new Promise<Connection | undefined>((resolve, reject) => {
      this.expected.set(workerId, resolve);
      driver.remote.runWorker({ file, project, workerId }).then(
        () => resolve(undefined),
        () => reject(this.endedEarly()),
      );
    }).finally(() => this.expected.delete(workerId));
  }

  private async takeSpare({ group }: WorkerSpec): Promise<Connection | undefined> {
    const { spare } = this;
    if (spare?.group !== group) return undefined;
    this.spare = undefined;
    const connection = await spare.connection;
    return connection?.channel.remote.$closed ? undefined : connection;
  }

  private endedEarly(): Error {
    return new SessionEnded(`vitest ended early.\n${this.group.output}`);
  }

  private async shutDown(): Promise<void> {
    this.context.signal.removeEventListener('abort', this.stop);
    const timer = setTimeout(() => this.group.kill(), this.context.signal.aborted ? STOP_MS : TEARDOWN_MS);
    // When its socket closes, the driver runs the global teardown and exits.
    this.connected.then(
      (driver) => driver.remote.$close(),
      () => undefined,
    );
    await this.group.exited.catch(() => undefined);
    clearTimeout(timer);
  }
}
