import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { NODE_EXTRA_CA_CERTS } from './project';

export const CACHE = path.join(process.env.XDG_CACHE_HOME ?? path.join(homedir(), '.cache'), 'ts-oracle');

/** The folder of packages that are too large for everyone to install. The first test that needs them downloads them. */
export function installedOnDemand(packages: string[]) {
  const folder = path.join(CACHE, 'toolchains', packages.join('+').replaceAll('/', '-'));
  if (existsSync(folder)) return folder;
  mkdirSync(path.dirname(folder), { recursive: true });
  const draft = mkdtempSync(`${folder}-`);
  writeFileSync(path.join(draft, 'package.json'), '{ "private": true }');
  const env = Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^npm_(?:package|lifecycle|config_(?:local_)?prefix)/.test(name),
    ),
  );
  execSync(`npm install --no-audit --no-fund ${packages.join(' ')}`, {
    cwd: draft,
    env: { ...env, NODE_EXTRA_CA_CERTS },
    stdio: 'pipe',
  });
  // Another test file may have been quicker.
  if (existsSync(folder)) rmSync(draft, { recursive: true });
  else renameSync(draft, folder);
  return folder;
}
