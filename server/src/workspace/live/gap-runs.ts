import type { GapRequest, GapRun, Mutant } from '../../gaps';
import { Followed } from './followed';
import { LiveRuns, type Warmth } from './live-runs';
import type { RunObserver } from '../workspace';

/** `failing` has the error that ended the last run. */
export type LiveStatus = { state: 'off' | 'watching' | 'judging' } | { state: 'failing'; error: unknown };

export interface LiveListener {
  /** The options of a live run. Undefined while live runs are switched off. */
  liveOptions(): Omit<GapRequest, 'targets'> | undefined;
  isVisible(mutant: Mutant): boolean;
  onLiveStatus(status: LiveStatus): void;
  onError(error: unknown): void;
}

type Run = (request: GapRequest, observer: RunObserver, isLive: boolean) => Promise<GapRun>;

/** The runs of an open workspace: those that the user asks for, and the live runs after each save. */
export class GapRuns {
  private readonly followed = new Followed();
  private readonly live: LiveRuns;
  private stopLive?: AbortController;

  constructor(
    private readonly root: string,
    private readonly run: Run,
    private readonly closing: AbortSignal,
    private readonly listener: LiveListener,
  ) {
    this.live = new LiveRuns(root, {
      judge: (warmth) => this.judgeFollowed(warmth),
      onError: (error) => listener.onError(error),
    });
  }

  /** Waits for earlier runs. Resolves with undefined if it was stopped before its turn. */
  async ask(request: GapRequest, observer: RunObserver): Promise<GapRun | undefined> {
    const signal = AbortSignal.any([observer.signal, this.closing]);
    if (this.listener.liveOptions()) this.live.turnOn();
    const run = await this.live.ask(signal, (warmth) =>
      this.run(request, { ...observer, ...warmth, signal }, false),
    );
    // A live run must not continue what the user has stopped.
    if (run && !run.stopped) {
      this.followed.add(request, run.results);
      this.noteSettings(true);
    }
    return run;
  }

  /** For a request whose answer is about its targets alone. The test workers stay warm only if all that they hold is asked for again. */
  askWarm(request: GapRequest, observer: RunObserver): Promise<GapRun | undefined> {
    const isWarm = this.live.isOn && request.targets.every((target) => this.followed.covers(target));
    return this.ask(
      { ...request, targets: (isWarm && this.followed.targets(this.root)) || request.targets },
      observer,
    );
  }

  /** For other work that runs the tests, since two runs at once may need the same port or file. */
  async inTurn(stop: AbortSignal, work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    const signal = AbortSignal.any([stop, this.closing]);
    await this.live.ask(signal, async ({ pool }) => {
      await pool?.close();
      await work(signal);
    });
  }

  noteChange(file: string): void {
    if (!this.followed.isEmpty) this.live.noteChange(file);
  }

  noteSettings(isFollowUp = false): void {
    if (this.closing.aborted) return;
    if (!this.listener.liveOptions()) {
      this.stop();
      this.live.turnOff().catch((error) => this.listener.onError(error));
      if (!this.followed.isEmpty) this.listener.onLiveStatus({ state: 'off' });
    } else if (!this.followed.isEmpty && (isFollowUp || !this.live.isOn)) {
      this.live.turnOn();
      this.live.judgeAgain();
    }
  }

  /** Ends a live run. The next save starts another. */
  stop(): void {
    this.stopLive?.abort();
  }

  /** After `closing` has stopped every run, resolves when their processes are gone. */
  close(): Promise<void> {
    return this.live.turnOff();
  }

  private async judgeFollowed(warmth: Warmth): Promise<void> {
    const { listener } = this;
    const options = listener.liveOptions();
    const targets = this.followed.targets(this.root);
    if (!options || !targets) return;
    this.stopLive = new AbortController();
    const observer = {
      ...warmth,
      signal: AbortSignal.any([this.stopLive.signal, this.closing]),
      isVisible: (mutant: Mutant) => listener.isVisible(mutant),
      onEvent: () => undefined,
    };
    listener.onLiveStatus({ state: 'judging' });
    const status = await this.run(
      { ...options, targets, warmUp: true, witnesses: true },
      observer,
      true,
    ).then(
      (): LiveStatus => ({ state: 'watching' }),
      (error: unknown): LiveStatus => ({ state: 'failing', error }),
    );
    listener.onLiveStatus(this.live.isOn ? status : { state: 'off' });
  }
}
