import { mkdtempSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { takeReadLog } from '../../probe/node/read-log';
import type { FoundTests, PreloadSettings, ServedFiles, ServedLater } from '../../probe/core/protocol';
import { NEVER_STARTED, watchedWorker } from './worker-handle';
import { HostProcess } from './worker-process';
import type { Launch } from './process-group';
import type { TestWorker, RunnerContext } from '../runner';

/** The host processes of one session. */
export class HostPool {
  private readonly running = new Set<HostProcess>();
  /** Started before the instrumented text was known, and not used yet. */
  private readonly early = new Map<Launch, HostProcess[]>();
  private readonly loadedEarly = new Set<string>();
  private readonly later: ServedLater;
  private readonly settingsFile?: string;
  private served: ServedFiles = {};

  constructor(
    private readonly context: RunnerContext,
    servesNatively: boolean,
  ) {
    const folder = mkdtempSync(path.join(context.scratch, 'hosts-'));
    this.later = { file: path.join(folder, 'served.json'), readLog: path.join(folder, 'early.jsonl') };
    if (!servesNatively) return;
    const settings: PreloadSettings = { root: context.root, served: {}, later: this.later };
    this.settingsFile = path.join(folder, 'settings.json');
    writeFileSync(this.settingsFile, JSON.stringify(settings));
  }

  /** Returns the tests that they found. */
  async startEarly(launch: Launch, count: number): Promise<FoundTests | undefined> {
    const hosts = Array.from({ length: count }, () => this.launch(launch));
    this.early.set(launch, hosts);
    return (await Promise.race(hosts.map(({ arrival }) => arrival)))?.found;
  }

  async serve(served: ServedFiles): Promise<void> {
    this.served = served;
    if (this.settingsFile) await writeFileAtomic(this.later.file, JSON.stringify(served), { fsync: false });
  }

  async start(launch: Launch, reusable: boolean): Promise<TestWorker> {
    const { context, served } = this;
    context.signal.throwIfAborted();
    const host = (await this.takeEarly(launch)) ?? this.launch(launch);
    const arrival = await host.arrival;
    context.signal.throwIfAborted();
    if (!arrival) return NEVER_STARTED;
    const { root, scratch } = context;
    const configured = arrival.channel.remote.configure({ root, scratch, served, reusable });
    const stop = (): Promise<void> => host.stop().finally(() => this.running.delete(host));
    return watchedWorker(context, arrival.channel, configured, stop);
  }

  async stop(): Promise<void> {
    await Promise.all([...this.running].map((host) => host.stop()));
  }

  private launch(launch: Launch): HostProcess {
    const host = new HostProcess(this.context, { ...launch, settingsFile: this.settingsFile });
    this.running.add(host);
    return host;
  }

  /** None whose set-up files have loaded source as it is on disk. */
  private async takeEarly(launch: Launch): Promise<HostProcess | undefined> {
    const host = this.early.get(launch)?.shift();
    if (!host) return undefined;
    // All must have arrived before the readLog that they share is emptied.
    await Promise.all([...this.running].map(({ arrival }) => arrival));
    for (const file of takeReadLog(this.later.readLog)) this.loadedEarly.add(file);
    if (![...this.loadedEarly].some((file) => file in this.served)) return host;
    await host.stop();
    return undefined;
  }
}
