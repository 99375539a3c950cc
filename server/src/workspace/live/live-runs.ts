import { PackagePool, type RunServices } from '../../gaps';
import { RunQueue } from './run-queue';

/** One save comes as several events. */
const QUIET_MS = 25;
const IDLE_MS = 10 * 60_000;
/** Each warm package keeps its test workers running. */
const WARM_PACKAGES = 2;

export type Warmth = Pick<RunServices, 'pool' | 'superseded'>;

interface LiveJudge {
  /** Does one live run, and reports its own failures. */
  judge(warmth: Warmth): Promise<void>;
  onError(error: unknown): void;
}

/** Lets one run go at a time, keeps the runners warm between runs, and starts one when files change. */
export class LiveRuns {
  private readonly queue = new RunQueue();
  private readonly changed = new Set<string>();
  private pool?: PackagePool;
  private latest?: AbortController;
  private quiet?: NodeJS.Timeout;
  private idle?: NodeJS.Timeout;

  constructor(
    private readonly root: string,
    private readonly live: LiveJudge,
  ) {}

  get isOn(): boolean {
    return this.pool !== undefined;
  }

  turnOn(): void {
    this.pool ??= new PackagePool(WARM_PACKAGES);
  }

  /** Resolves when the current run has ended, and the warm processes are gone. */
  async turnOff(): Promise<void> {
    const { pool } = this;
    this.pool = undefined;
    this.latest?.abort();
    for (const timer of [this.quiet, this.idle]) clearTimeout(timer);
    await this.queue.add(new AbortController().signal, async () => pool?.close());
  }

  /** A run that the user asked for. It goes before any that a change has started. */
  ask<Result>(signal: AbortSignal, run: (warmth: Warmth) => Promise<Result>): Promise<Result | undefined> {
    this.latest?.abort();
    return this.add(signal, () => run({ pool: this.pool }));
  }

  /** `file` is root-relative. */
  noteChange(file: string): void {
    if (!this.isOn) return;
    this.changed.add(file);
    clearTimeout(this.quiet);
    this.quiet = setTimeout(
      () => void this.judgeIfAffected().catch((error) => this.live.onError(error)),
      QUIET_MS,
    );
  }

  judgeAgain(): void {
    if (!this.isOn) return;
    this.latest?.abort();
    const { signal } = (this.latest = new AbortController());
    this.add(signal, () => this.live.judge({ pool: this.pool, superseded: signal })).catch((error) =>
      this.live.onError(error),
    );
  }

  private async judgeIfAffected(): Promise<void> {
    const files = [...this.changed];
    this.changed.clear();
    if (await this.pool?.needsRun(this.root, files)) this.judgeAgain();
  }

  private add<Result>(signal: AbortSignal, run: () => Promise<Result>): Promise<Result | undefined> {
    return this.queue.add(signal, async () => {
      clearTimeout(this.idle);
      try {
        return await run();
      } finally {
        const release = (): void =>
          void this.queue
            .add(new AbortController().signal, async () => this.pool?.close())
            .catch((error) => this.live.onError(error));
        this.idle = setTimeout(release, IDLE_MS).unref();
      }
    });
  }
}
