// A real VS Code where the desktop one cannot be downloaded: code-server, shown in a headless Chromium.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { URI } from 'vscode-uri';
import { launchChromium } from '../../server/test/support/chromium';

export interface CodeServerOptions {
  /** The conda prefix that code-server is installed in. */
  prefix: string;
  /** An empty folder for the editor's own state. */
  home: string;
  settings: object;
  trusted: boolean;
  vsix?: string;
}

export async function startCodeServer({ prefix, home, settings, trusted, vsix }: CodeServerOptions) {
  mkdirSync(path.join(home, 'data/User'), { recursive: true });
  writeFileSync(path.join(home, 'data/User/settings.json'), JSON.stringify(settings));

  // `bin/code-server` splits its arguments on spaces.
  const node = path.join(prefix, 'bin/node');
  const program = [
    path.join(prefix, 'share/code-server/out/node/entry.js'),
    `--config=${path.join(home, 'config.yaml')}`,
    `--user-data-dir=${path.join(home, 'data')}`,
    `--extensions-dir=${path.join(home, 'extensions')}`,
  ];
  const env = { ...process.env, EXTENSIONS_GALLERY: '{}' };
  if (vsix) execFileSync(node, [...program, '--install-extension', vsix], { env });

  const browser = await launchChromium();
  const flags = [
    '--bind-addr=127.0.0.1:0',
    '--auth=none',
    '--disable-telemetry',
    '--disable-update-check',
    '--disable-proxy',
    ...(trusted ? ['--disable-workspace-trust'] : []),
  ];
  // In a process group of its own, so that its extension hosts end with it.
  const server = spawn(node, [...program, ...flags], {
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(server, 'exit');
  const kill = () => server.exitCode === null && process.kill(-server.pid!, 'SIGKILL');
  process.once('exit', kill);

  const host = await new Promise<string>((resolve, reject) => {
    void exited.then(() => reject(new Error('code-server ended before it listened.')));
    createInterface(server.stdout).on('line', (line) => {
      const [, address] = /listening on http:\/\/([\d.:]+)/.exec(line) ?? [];
      if (address) resolve(address);
    });
  });

  return {
    browser,
    /** `development` maps options such as `extensionDevelopmentPath` to paths. */
    urlOf(folder: string, development: Record<string, string> = {}) {
      const payload = Object.entries(development).map(([option, file]) => [
        option,
        `vscode-remote://${host}${URI.file(file).path}`,
      ]);
      return `http://${host}/?${new URLSearchParams({ folder, payload: JSON.stringify(payload) }).toString()}`;
    },
    async close() {
      await browser.close();
      process.off('exit', kill);
      kill();
      await exited;
    },
  };
}
