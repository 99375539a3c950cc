import { loadCheckConfig } from '../checks';
import { parseConfig, type Config } from '../config';
import { Refusal } from '../refusal';

/** For work that goes on where the config is not valid: it then gets the defaults, and the problem. */
export async function readConfig(
  root: string,
): Promise<{ config: Config; problem?: { cause: string; fix: string } }> {
  try {
    return { config: await loadCheckConfig(root) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { config: parseConfig(''), problem: { cause: error.message, fix: error.fix } };
  }
}
