import path from 'node:path';
import { effectsOf, type Call, type Extent, type Footprint, type TimedEffect } from '../probe/core/effects';
import { generalise, matches } from '../probe/node/guard/call-patterns';

const EXTENTS: Extent[] = ['mode', 'log', 'file', 'tree'];

/** Each costs a run of the tests. */
const MAX_EXTRA_RUNS = 10;

/** Learns from unmutated runs which side effects some tests have. */
export class FootprintLearner {
  footprint: Footprint = { files: {}, createsIn: [], calls: [] };
  private extraRuns = 0;

  constructor(runs: TimedEffect[][]) {
    for (const effects of runs) this.learn(effects);
  }

  /**
   * A run may be blocked only because it used a name that differs each time, which one more unmutated run shows.
   * True if the footprint has grown, so that the blocked run deserves another try.
   */
  async learnFromAnotherRun(runUnmutated: () => Promise<TimedEffect[]>): Promise<boolean> {
    if (this.extraRuns++ >= MAX_EXTRA_RUNS) return false;
    const hasGrown = this.learn(await runUnmutated());
    if (!hasGrown) this.extraRuns = MAX_EXTRA_RUNS;
    return hasGrown;
  }

  /** Returns whether more is allowed now, other than under a name that will not come again. */
  private learn(effects: TimedEffect[]): boolean {
    const before = this.footprint;
    const files = { ...before.files };
    const createsIn = new Set(before.createsIn);
    let hasGrown = false;
    for (const { path: file, extent, isNew } of effectsOf(effects, 'wrote')) {
      const isWider = EXTENTS.indexOf(extent) > EXTENTS.findIndex((other) => other === files[file]);
      if (isWider) files[file] = extent;
      hasGrown ||= isNew ? !createsIn.has(path.dirname(file)) : isWider;
      if (isNew) createsIn.add(path.dirname(file));
    }
    const made = effectsOf(effects, 'called').map(({ call }) => call);
    const calls = withCalls(before.calls, made);
    this.footprint = { files, createsIn: [...createsIn], calls };
    return hasGrown || calls !== before.calls;
  }
}

/** A new call that has taken the place of a known one, and differs from it only in names, shows those to be random. */
function withCalls(known: Call[], made: Call[]): Call[] {
  const added = made.filter((call) => !known.some((other) => matches(other, call)));
  if (added.length === 0) return known;
  const missing = new Set(known.filter((other) => !made.some((call) => matches(other, call))));
  const calls = new Set(known);
  for (const call of added) {
    const [closest] = [...missing]
      .flatMap((other) => {
        const pattern = generalise(other, call);
        return pattern && matches(pattern, call) ? { other, pattern } : [];
      })
      .toSorted((a, b) => literalLength(b.pattern) - literalLength(a.pattern));
    if (closest) missing.delete(closest.other);
    calls.add(closest?.pattern ?? call);
  }
  return [...calls];
}

function literalLength({ words }: Call): number {
  return words.join('').length;
}
