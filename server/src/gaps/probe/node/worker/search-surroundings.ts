import os from 'node:os';
import type { Surroundings } from '../../core/search/trials';
import type { Guard } from '../guard/guard';
import { threadInputs } from '../inputs/thread-inputs';
import type { Timers } from './timers';

/** A shorter text, such as `test` or `/tmp`, turns up by chance. */
const MIN_VOLATILE = 8;
const TEMP = os.tmpdir();
const HOST = os.hostname();

export function searchSurroundings(
  root: string,
  guard: Guard,
  timers: Timers,
  randomValues: () => number,
): Surroundings {
  const variables = threadInputs()?.variables ?? process.env;
  const ofMachine = [HOST, process.version, ...Object.values(variables)];
  return {
    volatile: [
      root,
      `${TEMP}/`,
      process.platform,
      process.arch,
      ...ofMachine.flatMap((text = '') => (text.length < MIN_VOLATILE ? [] : text)),
    ],
    randomValues,
    refusals: () => guard.refusals,
    forbidSideEffects: () => guard.seal(),
    watchTimers: () => timers.watch(),
    goElsewhere() {
      const usual = variables.TZ;
      const returnHome = threadInputs()?.goElsewhere();
      variables.TZ = new Date(0).getTimezoneOffset() > 0 ? 'Asia/Kathmandu' : 'America/St_Johns';
      return () => {
        returnHome?.();
        if (usual === undefined) delete variables.TZ;
        else variables.TZ = usual;
      };
    },
  };
}
