// The present state of the inputs that are not files. Variables are given as digests, as they may hold secrets.
import path from 'node:path';
import { digest } from '../../text';
import { ALL_VARIABLES, DATE, isVolatile, variableOf } from '../probe/node/inputs/input-names';

/** A package manager puts these on the PATH of a script, and so do we. */
const ADDED_TO_PATH = /[\\/](?:node_modules[\\/]\.bin|node-gyp-bin)$/;

/** `run` is an id of the run that asks. It stands for what is never known to be unchanged, such as a server. */
export function stateOf(input: string, run: string): string {
  const name = variableOf(input);
  if (name !== undefined) return digestOfVariables([name]);
  if (input === ALL_VARIABLES)
    return digestOfVariables(Object.keys(process.env).filter((one) => !isVolatile(one) && one !== 'CI'));
  return input === DATE ? today() : run;
}

export function digestOfVariables(names: string[]): string {
  return digest(JSON.stringify(names.toSorted().map((name) => [name, valueOf(name)])));
}

function valueOf(name: string): string | undefined {
  const value = process.env[name];
  if (name.toUpperCase() !== 'PATH') return value;
  const folders = value?.split(path.delimiter).filter((folder) => !ADDED_TO_PATH.test(folder));
  return [...new Set(folders)].join(path.delimiter);
}

/** A test may go by the local day, or by that in UTC. */
function today(): string {
  const now = new Date();
  return `${now.toDateString()} ${now.getUTCDate()}`;
}
