import path from 'node:path';
import { ChildWatch } from './child-watch';
import type { HostSettings, Recording, TestPlace } from './protocol';
import type { Switchboard } from './switchboard';

/** Notes, for one unmutated run of a file, which tests reach which switches and which files are used. */
export class Recorder {
  readonly children: ChildWatch;
  readonly loaded = new Set<string>();
  readonly read = new Set<string>();
  readonly written = new Set<string>();
  private readonly tests = new Map<string, TestPlace & { switches: Set<number> }>();
  private readonly running = new Set<string>();
  private readonly shared = new Set<number>();
  private testTimeoutMs = 0;

  constructor(
    private readonly settings: HostSettings,
    private readonly switchboard: Switchboard,
  ) {
    this.children = new ChildWatch(settings);
  }

  started(test: TestPlace, timeoutMs: number): void {
    this.attribute();
    this.tests.set(test.position, { ...test, switches: new Set() });
    this.running.add(test.position);
    this.testTimeoutMs = Math.max(this.testTimeoutMs, timeoutMs);
  }

  ended(test: TestPlace): void {
    this.attribute();
    this.running.delete(test.position);
  }

  finish(native: { loaded: string[]; read: string[] }, earlySwitches: number[]): Recording {
    this.attribute();
    const ofChildren = this.children.take();
    const loaded = [...new Set([...this.loaded, ...native.loaded])];
    const { root, served } = this.settings;
    const receipts = new Set([...this.switchboard.served].map((file) => path.join(root, file)));
    const unserved = loaded.filter((file) => file in served && !receipts.has(file));
    return {
      tests: [...this.tests.values()].map((test) => ({ ...test, switches: [...test.switches] })),
      sharedSwitches: [...this.shared],
      earlySwitches,
      hits: this.switchboard.hits,
      loopTurns: this.switchboard.loopTurns,
      testTimeoutMs: this.testTimeoutMs,
      loaded,
      readFromDisk: [...new Set([...unserved, ...this.read, ...native.read, ...ofChildren('read')])],
      written: [...new Set([...this.written, ...ofChildren('wrote')])],
    };
  }

  /** Concurrent tests cannot be told apart, so each gets what was reached while it ran. */
  private attribute(): void {
    const owners = [...this.running].flatMap((position) => this.tests.get(position)?.switches ?? []);
    for (const number of this.switchboard.endStretch()) {
      for (const owner of owners.length > 0 ? owners : [this.shared]) owner.add(number);
    }
  }
}
