import vm from 'node:vm';
import { compare } from '../../src/gaps/probe/core/capture/site-log';
import { proveEndless } from '../../src/gaps/probe/core/loops/loop-proof';
import { SWITCH } from '../../src/gaps/probe/core/protocol';

/** Runs instrumented JavaScript for up to `maxTurns`, and tries to prove each loop endless on each of its turns. */
export async function watchLoops(instrumented: string, active: number, maxTurns: number) {
  let turns = 0;
  let isProved = false;
  const same = (_: number, value: unknown) => value;
  const switchboard = Object.assign((number: number) => number === active, {
    step: () => {
      if (++turns > maxTurns) throw new Error('out of turns');
      return true;
    },
    sample: (model: string, values: unknown[]) => {
      const assumptions = { active, trustsCalls: false, yields: false };
      isProved ||= proveEndless(JSON.parse(model), values, assumptions) !== undefined;
    },
    served: () => undefined,
    truth: same,
    value: same,
    operands: (_: number, ...comparison: Parameters<typeof compare>) => compare(...comparison),
  });
  try {
    await vm.runInNewContext(`(async () => {${instrumented}})()`, { [SWITCH]: switchboard });
    return { isProved, outcome: turns > maxTurns ? 'ran on' : 'ended' };
  } catch {
    return { isProved, outcome: turns > maxTurns ? 'ran on' : 'threw' };
  }
}
