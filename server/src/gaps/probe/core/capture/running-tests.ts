import { OUTSIDE_TESTS, type SiteValues } from '../protocol';
import type { Switchboard } from '../switchboard';
import { SiteLog, type Samples } from './site-log';

/** Gives each test its own log of values. Tests that overlap cannot be told apart, and share the first one's. */
export class RunningTests {
  /** The position of the test that started last, while any runs. */
  current = OUTSIDE_TESTS;
  /** The position that the present log is kept under. */
  logKey = OUTSIDE_TESTS;
  /** Whether several tests have run at once since none did. `current` is then only a key, and may name another. */
  overlap = false;
  private running = 0;
  private readonly logs = new Map<string, SiteLog>();

  constructor(
    switchboard: Switchboard,
    private readonly samples?: Samples,
  ) {
    switchboard.log = () => this.log();
  }

  started(position: string): void {
    this.current = position;
    this.overlap = this.running > 0;
    if (this.running++ === 0) this.logKey = position;
  }

  ended(): void {
    if (--this.running > 0) return;
    this.current = this.logKey = OUTSIDE_TESTS;
    this.overlap = false;
  }

  finish(): Record<string, SiteValues> {
    return Object.fromEntries(Array.from(this.logs, ([key, log]) => [key, log.finish()]));
  }

  private log(): SiteLog {
    let log = this.logs.get(this.logKey);
    if (!log) this.logs.set(this.logKey, (log = new SiteLog(this.samples)));
    return log;
  }
}
