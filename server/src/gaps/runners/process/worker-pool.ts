import { mkdtempSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { writeAtomically } from '../../../storage';
import type {
  FoundTests,
  ImportRequest,
  ResolvedImport,
  PreloadSettings,
  ServedFiles,
  ServedLater,
} from '../../probe/core/protocol';
import { takeReadLog } from '../../probe/node/read-log';
import type { TestWorker, RunnerContext } from '../runner';
import type { Launch } from './process-group';
import { NEVER_STARTED, watchedWorker } from './worker-handle';
import { startWorkerProcess, type WorkerProcess } from './worker-process';

/** The test worker processes of one session. */
export class WorkerPool {
  /** Each with what it was started from. */
  private readonly running = new Map<WorkerProcess, Launch>();
  /** Started before the instrumented text was known, and not used yet. */
  private readonly early = new Map<Launch, WorkerProcess[]>();
  private readonly loadedEarly = new Set<string>();
  private readonly later: ServedLater;
  private readonly settingsFile?: string;
  private served: ServedFiles = {};

  constructor(
    private readonly context: RunnerContext,
    servesNatively: boolean,
  ) {
    const folder = mkdtempSync(path.join(context.scratch, 'workers-'));
    this.later = { file: path.join(folder, 'served.json'), readLog: path.join(folder, 'early.jsonl') };
    if (!servesNatively) return;
    const settings: PreloadSettings = { root: context.root, served: {}, later: this.later };
    this.settingsFile = path.join(folder, 'settings.json');
    writeFileSync(this.settingsFile, JSON.stringify(settings));
  }

  /** Returns the tests that they found. */
  async startEarly(launch: Launch, count: number): Promise<FoundTests | undefined> {
    const workers = Array.from({ length: count }, () => this.launch(launch));
    this.early.set(launch, workers);
    return (await Promise.race(workers.map(({ connection }) => connection)))?.found;
  }

  startSpare(launch: Launch): void {
    if (!this.early.get(launch)?.length) this.early.set(launch, [this.launch(launch)]);
  }

  /** Where the runner loads the modules, the workers that run get the new text of the `changed` files too. */
  async serve(served: ServedFiles, changed: string[] = []): Promise<void> {
    this.served = served;
    if (this.settingsFile) {
      await writeAtomically(this.later.file, JSON.stringify(served), { fsync: false });
      return;
    }
    const texts = Object.fromEntries(changed.map((file) => [file, served[file] ?? null]));
    const early = new Set([...this.early.values()].flat());
    const inUse = [...this.running.keys()].filter((worker) => !early.has(worker));
    // If a worker has died, its next job reports that.
    await Promise.allSettled(
      inUse.map(async ({ connection }) => (await connection)?.channel.remote.serve(texts)),
    );
  }

  async start(launch: Launch, reusable: boolean): Promise<TestWorker> {
    const { context, served } = this;
    context.signal.throwIfAborted();
    const worker = (await this.takeEarly(launch)) ?? this.launch(launch);
    const connection = await worker.connection;
    context.signal.throwIfAborted();
    if (!connection) return NEVER_STARTED;
    const { root, scratch } = context;
    const configured = connection.channel.remote.configure({ root, scratch, served, reusable });
    const stop = (): Promise<void> => worker.stop().finally(() => this.running.delete(worker));
    return watchedWorker(context, connection.channel, configured, stop);
  }

  /** Each process has read the runner's config, so any can answer. One that runs no test is asked first. */
  async resolve(launch: Launch, requests: ImportRequest[]): Promise<ResolvedImport[]> {
    const started = [...this.running].flatMap(([worker, own]) => (own === launch ? worker : []));
    for (const worker of [...(this.early.get(launch) ?? []).toReversed(), ...started.toReversed()]) {
      const connection = await worker.connection;
      const resolved = await connection?.channel.remote.resolveImports(requests).catch(() => undefined);
      if (resolved) return resolved;
    }
    return requests.map(() => 'unknown');
  }

  async stop(): Promise<void> {
    await Promise.all([...this.running.keys()].map((worker) => worker.stop()));
  }

  private launch(launch: Launch): WorkerProcess {
    const worker = startWorkerProcess(this.context, { ...launch, settingsFile: this.settingsFile });
    this.running.set(worker, launch);
    return worker;
  }

  /** Returns no worker if set-up files have loaded source before it was instrumented, or if it has died. */
  private async takeEarly(launch: Launch): Promise<WorkerProcess | undefined> {
    const worker = this.early.get(launch)?.shift();
    if (!worker) return undefined;
    // All must have connected before the read log that they share is emptied.
    await Promise.all([...this.running.keys()].map(({ connection }) => connection));
    for (const file of takeReadLog(this.later.readLog)) this.loadedEarly.add(file);
    const hasDied = (await worker.connection)?.channel.remote.$closed ?? true;
    if (!hasDied && ![...this.loadedEarly].some((file) => file in this.served)) return worker;
    await worker.stop();
    this.running.delete(worker);
    return undefined;
  }
}
