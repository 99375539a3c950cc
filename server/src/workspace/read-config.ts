import { loadCheckConfig } from '../checks';
import { parseConfig, type Config } from '../config';
import { Refusal } from '../refusal';
import { JsonRefusal } from '../text';

/** For work that goes on where the config is not valid: it then gets the defaults, and the problem. */
export async function readConfig(
  root: string,
): Promise<{ config: Config; problem?: { cause: string; fix: string; at?: JsonRefusal['at'] } }> {
  try {
    return { config: await loadCheckConfig(root) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const at = error instanceof JsonRefusal ? error.at : undefined;
    return { config: parseConfig(''), problem: { cause: error.message, fix: error.fix, at } };
  }
}
