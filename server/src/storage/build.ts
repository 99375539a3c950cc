import { readFileSync } from 'node:fs';
import path from 'node:path';

/** The SHA-256 of the bundles beside this one. An install from git can bring new code under the same version. */
export function buildId(): string {
  return JSON.parse(readFileSync(path.join(__dirname, 'build.json'), 'utf8'));
}
