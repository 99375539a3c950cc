import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { threadId } from 'node:worker_threads';
import { takeJournal } from './journal';
import { preloadVariables } from './preload-variables';
import type { HostSettings, PreloadSettings, Recording, TestPlace } from './protocol';
import type { Switchboard } from './switchboard';

/** A file in the scratch folder that belongs to this host alone. */
export function scratchFile({ scratch }: HostSettings, name: string): string {
  return path.join(scratch, `${process.pid}-${threadId}-${name}`);
}

/** Notes, for one unmutated run of a file, which tests reach which switches and which files are used. */
export class Recorder {
  /** With these, the processes that tests start note the project files that they use. */
  readonly childVariables: Record<string, string>;
  readonly loaded = new Set<string>();
  readonly read = new Set<string>();
  readonly written = new Set<string>();
  private readonly journal: string;
  private readonly tests = new Map<string, TestPlace & { switches: Set<number> }>();
  private readonly running = new Set<string>();
  private readonly shared = new Set<number>();
  private testTimeoutMs = 0;

  constructor(
    private readonly settings: HostSettings,
    private readonly switchboard: Switchboard,
  ) {
    this.journal = scratchFile(settings, 'children.jsonl');
    const settingsFile = scratchFile(settings, 'children.json');
    const forChildren: PreloadSettings = { root: settings.root, journal: this.journal, served: {} };
    writeFileSync(settingsFile, JSON.stringify(forChildren));
    this.childVariables = preloadVariables(settingsFile);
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
    const ofChildren = takeJournal(this.journal);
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
