import { performance } from 'node:perf_hooks';
import { cpuMs } from '../../core/platform';

const now = performance.now.bind(performance);
const { eventLoopUtilization } = performance;

/** Tells what the process did with the time since a point, which says whether a timeout is the mutant's doing. */
export class Stopwatch {
  private readonly start = now();
  private readonly cpuMs = cpuMs();
  private readonly loop = eventLoopUtilization();

  get ms(): number {
    return now() - this.start;
  }

  get activity(): 'idle' | 'busy' | 'starved' {
    const usedMs = cpuMs() - this.cpuMs;
    const { active, utilization } = eventLoopUtilization(this.loop);
    if (utilization < 0.25) return usedMs < this.ms * 0.25 ? 'idle' : 'busy';
    return usedMs < active * 0.6 ? 'starved' : 'busy';
  }
}
