import path from 'node:path';
import { SETTINGS_VARIABLE } from '../core/protocol';
import { inputLogVariable } from './inputs/input-log';

/** All bundles are in one folder. */
export const PRELOAD = path.join(__dirname, 'preload.js');

export function preloadVariables(settingsFile?: string): Record<string, string> & { NODE_OPTIONS: string } {
  // NODE_OPTIONS has the quoting of JSON, as far as paths need it.
  const NODE_OPTIONS = `--require ${JSON.stringify(PRELOAD)}`;
  return settingsFile
    ? { NODE_OPTIONS, ...inputLogVariable(), [SETTINGS_VARIABLE]: settingsFile }
    : { NODE_OPTIONS };
}
