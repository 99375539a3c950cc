// The variables that a package manager gives a script.
import { realpathSync } from 'node:fs';
import path from 'node:path';
import { findUp, foldersOnPath, packageManagerOf, programIn } from '../../../files';
import type { Manifest } from './manifest';

/** Yarn 1 passes on every field. */
const PASSED_ON = ['name', 'version', 'config', 'engines', 'bin'];

export function packageVariables(folder: string, manifest: Manifest, script: string): Record<string, string> {
  const manager = packageManagerOf(folder);
  const isYarn1 = manager === 'yarn' && !findUp(folder, '.yarnrc.yml');
  const fields = Object.entries(manifest).filter(([name]) => isYarn1 || PASSED_ON.includes(name));
  const [, version = '?'] = /@([^+]+)/.exec(String(manifest.packageManager)) ?? [];
  const program = programIn(manager, foldersOnPath(), ['.exe', '.cmd']);
  return {
    ...Object.fromEntries(flattened('npm_package', Object.fromEntries(fields))),
    ...(program && { npm_execpath: realpathSync(program) }),
    npm_package_json: path.join(folder, 'package.json'),
    npm_lifecycle_event: script,
    npm_lifecycle_script: manifest.scripts[script] ?? '',
    npm_command: script === 'test' ? 'test' : 'run-script',
    npm_config_user_agent: `${manager}/${version} ${process.platform} ${process.arch}`,
    INIT_CWD: folder,
  };
}

function flattened(name: string, value: unknown): [string, string][] {
  if (typeof value === 'object' && value !== null)
    return Object.entries(value).flatMap(([key, inner]) => flattened(`${name}_${key}`, inner));
  const text = typeof value === 'string' ? value : value === false ? '' : JSON.stringify(value);
  return text && !/[\0=]/.test(name) && !text.includes('\0') ? [[name, text]] : [];
}
