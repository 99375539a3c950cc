import { getHeapStatistics } from 'node:v8';
import { SWITCH, type Job } from './protocol';

/** A run is overdue at this many times the steps of its baseline, and is then watched closely. */
const OVERDUE_FACTOR = 100;
/** An overdue run is endless after this many more steps. */
const SPARE_STEPS = 100_000;
/** Cheap steps get the benefit of the doubt for this much CPU time, which a busy machine does not stretch. */
const SPARE_CPU_MS = 200;
const SPARE_BYTES = 256 * 2 ** 20;

const cpuUsage = process.cpuUsage.bind(process);

/** What instrumented code calls: it says which mutant is on, records what is reached, and ends endless loops. */
export class Switchboard {
  executed = false;
  /** Why the run was found to be endless. */
  endless?: string;
  /** Turns of loops, and executions of the mutant. */
  steps = 0;
  hits: Record<number, number> = {};
  /** The root-relative files whose instrumented text has been evaluated. */
  readonly served = new Set<string>();

  private active = -1;
  private nextCheck = Infinity;
  private mutant?: Job['mutant'];
  private overdue?: { steps: number; bytes: number; cpu: NodeJS.CpuUsage };
  private reached: Set<number> | undefined = new Set();

  constructor() {
    const isOn = (number: number): boolean => {
      if (number === this.active) {
        this.executed = true;
        this.step();
        return true;
      }
      if (this.reached) {
        this.reached.add(number);
        this.hits[number] = (this.hits[number] ?? 0) + 1;
      }
      return false;
    };
    Object.defineProperty(globalThis, SWITCH, {
      value: Object.assign(isOn, {
        step: () => this.step(),
        served: (file: string) => this.served.add(file),
      }),
    });
  }

  begin(mutant: Job['mutant'], record: boolean): void {
    this.mutant = mutant;
    this.active = mutant?.switch ?? -1;
    this.nextCheck = mutant ? mutant.baselineSteps * OVERDUE_FACTOR + 1 : Infinity;
    this.reached = record ? new Set() : undefined;
    this.executed = false;
    this.endless = this.overdue = undefined;
    this.steps = 0;
    this.hits = {};
    this.served.clear();
  }

  /** The switches reached since the last call. */
  takeReached(): number[] {
    const reached = [...(this.reached ?? [])];
    this.reached?.clear();
    return reached;
  }

  private step(): void {
    if (++this.steps >= this.nextCheck) this.check();
  }

  private check(): void {
    this.endless ??= this.reasonToEnd();
    // Every later step throws too, so a `catch` inside the loop cannot keep it going.
    if (this.endless) throw new Error(this.endless);
    // Often at first, in case each step takes much memory.
    this.nextCheck += Math.min(16 + ((this.steps - (this.overdue?.steps ?? 0)) >> 2), 16_384);
  }

  private reasonToEnd(): string | undefined {
    const bytes = getHeapStatistics().used_heap_size;
    this.overdue ??= { steps: this.steps, bytes, cpu: cpuUsage() };
    const { user, system } = cpuUsage(this.overdue.cpu);
    const cpuMs = (user + system) / 1000;
    const lead = `Ran over ${OVERDUE_FACTOR} times the steps of the unmutated code`;
    if (this.steps - this.overdue.steps >= SPARE_STEPS && cpuMs >= SPARE_CPU_MS)
      return `${lead}, with no end in sight.`;
    if (bytes - this.overdue.bytes >= SPARE_BYTES) return `${lead}, and kept taking memory.`;
    return cpuMs > (this.mutant?.testTimeoutMs ?? Infinity)
      ? `${lead}, and past the test timeout.`
      : undefined;
  }
}
