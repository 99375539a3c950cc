import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';

const PEERS = path.join(__dirname, '..', '..', 'node_modules', '.cache');

/** On first use, as the peers need a newer Node than the project does. Returns their `node_modules`. */
export function installPeer(name: string, packages: string[]): string {
  const home = path.join(PEERS, name);
  const modules = path.join(home, 'node_modules');
  if (!packages.every((wanted) => existsSync(path.join(modules, wanted.replace(/@[\d.]+$/, '')))))
    execFileSync(
      'npm',
      ['install', '--prefix', home, '--no-save', '--legacy-peer-deps', '--silent', ...packages],
      {
        stdio: 'inherit',
      },
    );
  return modules;
}
