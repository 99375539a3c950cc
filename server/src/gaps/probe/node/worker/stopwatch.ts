import { performance } from 'node:perf_hooks';

const now = performance.now.bind(performance);
const cpuUsage = process.cpuUsage.bind(process);
const { eventLoopUtilization } = performance;

/** Tells what the process did with the time since a point, which says whether a timeout can be believed. */
export class Stopwatch {
  private readonly start = now();
  private readonly cpu = cpuUsage();
  private readonly loop = eventLoopUtilization();

  get ms(): number {
    return now() - this.start;
  }

  get activity(): 'idle' | 'busy' | 'starved' {
    const { user, system } = cpuUsage(this.cpu);
    const cpuMs = (user + system) / 1000;
    const { active, utilization } = eventLoopUtilization(this.loop);
    if (utilization < 0.25) return cpuMs < this.ms * 0.25 ? 'idle' : 'busy';
    return cpuMs < active * 0.6 ? 'starved' : 'busy';
  }
}
