import { Journal } from '../confine/journal';
import { writtenIn, type RunEnding, type TimedEffect } from '../probe/core/effects';
import type { FileRun, TestJob } from '../probe/core/protocol';
import type { TestWorker, TestFile } from '../runners/runner';
import type { UseLog } from './use-log';

export interface Order {
  file: TestFile;
  job: Omit<TestJob, 'journal'>;
  limitMs: number;
}

export interface SlotRun extends FileRun {
  /** Nothing had run in the host before, so nothing can have been left in it. */
  clean: boolean;
  /** What it did to the outside, or was stopped from doing. */
  effects: TimedEffect[];
}

interface Held {
  /** The same file with no mutant on. */
  control: Order;
  settle(upheld: boolean): void;
}

interface WarmHost {
  handle: TestWorker;
  runs: number;
  spent: boolean;
  held: Held[];
}

/** Idle hosts cost memory. A slot has one for each project and environment that it met last. */
const MAX_HOSTS = 3;
/** Waiting longer would save few runs, and put more verdicts at stake if the host dies. */
const MAX_HELD = 64;

/**
 * One worker's share of the judging: it runs one file at a time, in hosts that it keeps warm.
 *
 * A kill in a warm host may be due to something that an earlier run left there. So it is held until that host has
 * passed the same file again, which a survivor often shows for free, and one unmutated run shows for many kills.
 */
export class WorkerSlot {
  private readonly hosts = new Map<string, WarmHost>();

  constructor(
    private readonly use: UseLog,
    private readonly scratch: string,
  ) {}

  async run({ file, job, limitMs }: Order): Promise<SlotRun> {
    const host = await this.hostFor(file);
    const clean = host.runs === 0;
    return { ...(await this.runIn(host, { file, job, limitMs })), clean };
  }

  async runClean(order: Order): Promise<SlotRun> {
    const handle = await order.file.startWorker(false);
    try {
      return { ...(await this.runAndUndo(handle, order)), clean: true };
    } finally {
      await handle.stop();
    }
  }

  /** Holds the kill that the last `run` of this file gave. */
  async hold(control: Order, settle: (upheld: boolean) => void): Promise<void> {
    const host = this.hosts.get(control.file.group);
    host?.held.push({ control, settle });
    if (host && host.held.length >= MAX_HELD) await this.settleIn(host);
  }

  async settle(): Promise<void> {
    for (const host of this.hosts.values()) await this.settleIn(host);
  }

  /** The next run of this file's group gets a new host. */
  distrust(file: TestFile): void {
    const host = this.hosts.get(file.group);
    if (host) host.spent = true;
  }

  private async runAndUndo(
    handle: TestWorker,
    { file, job, limitMs }: Order,
  ): Promise<Omit<SlotRun, 'clean'>> {
    const journal = new Journal(this.scratch, 'run');
    const run = await handle
      .run({ ...job, journal: journal.folder }, limitMs)
      .catch(async (error: unknown) => {
        await handle.stop();
        journal.close('cut short');
        throw error;
      });
    const isLost = run.failure?.kind === 'crash' || run.failure?.kind === 'hang';
    if (isLost) await handle.stop();
    const ending: RunEnding = job.footprint || isLost || run.awaitsExit ? 'cut short' : 'hooks ran';
    const effects = journal.close(ending);
    this.use.note(file, run);
    return { ...run, effects, recording: run.recording && { ...run.recording, written: writtenIn(effects) } };
  }

  private async runIn(host: WarmHost, order: Order): Promise<Omit<SlotRun, 'clean'>> {
    const { file } = order;
    const run = await this.runAndUndo(host.handle, order);
    host.runs++;
    host.spent ||= run.needsNewWorker;
    if (!run.failure) release(host, file, true);
    return run;
  }

  private async settleIn(host: WarmHost): Promise<void> {
    for (let next = host.held[0]; next; next = host.held[0]) {
      const { failure } = await this.runIn(host, next.control);
      if (!failure) continue;
      host.spent = true;
      release(host, next.control.file, false);
    }
  }

  private async hostFor(file: TestFile): Promise<WarmHost> {
    let host = this.hosts.get(file.group);
    this.hosts.delete(file.group);
    if (host?.spent) {
      await this.retire(host);
      host = undefined;
    }
    const [oldest] = this.hosts;
    if (oldest && this.hosts.size >= MAX_HOSTS) {
      this.hosts.delete(oldest[0]);
      await this.retire(oldest[1]);
    }
    host ??= { handle: await file.startWorker(true), runs: 0, spent: false, held: [] };
    this.hosts.set(file.group, host);
    return host;
  }

  private async retire(host: WarmHost): Promise<void> {
    await this.settleIn(host);
    await host.handle.stop();
  }
}

function release(host: WarmHost, file: TestFile, upheld: boolean): void {
  const released = host.held.filter(({ control }) => control.file === file);
  host.held = host.held.filter(({ control }) => control.file !== file);
  for (const held of released) held.settle(upheld);
}
