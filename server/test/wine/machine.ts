import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { build } from 'esbuild';
import { startGitServer } from './git-server';

const RUN_LIMIT_MS = 10 * 60_000;

/** A new Wine prefix. Projects are made on C:, below the test runners, and the repository is on Z:. */
export class Machine {
  private readonly folder = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), 'ts-oracle-wine-')));
  private readonly drive = path.join(this.folder, 'prefix', 'drive_c');
  private git?: Awaited<ReturnType<typeof startGitServer>>;

  /** `installed` is copied to C:. */
  async start(installed: string) {
    this.git = await startGitServer(this.drive);
    for (const args of [
      ['wineboot', '--init'],
      ['winecfg', '-v', 'win10'],
    ]) {
      const { code, output } = await this.run('wine', args);
      assert.equal(code, 0, output);
    }
    // The new prefix is complete once its first programs have ended.
    await this.run('wineserver', ['--wait']);
    fs.cpSync(installed, this.drive, { recursive: true });
    fs.mkdirSync(path.join(this.drive, 'work', 'temp'));
  }

  /** Runs a test file with mocha, in Node for Windows. */
  async test(file: string, ...flags: string[]) {
    const name = `${path.parse(file).name}.cjs`;
    await build({
      entryPoints: [file],
      outfile: path.join(this.drive, name),
      bundle: true,
      platform: 'node',
      mainFields: ['module', 'main'],
      // The tests find the repository by it, and all their folders are equally deep.
      define: { __dirname: JSON.stringify(`Z:${path.dirname(file).replaceAll('/', '\\')}`) },
      logLevel: 'error',
    });
    const mocha = String.raw`C:\work\node_modules\mocha\bin\mocha.js`;
    // Wine sets these itself, over what it inherits.
    const setUp = String.raw`set TEMP=C:\work\temp&& set TMP=C:\work\temp&&`.split(' ');
    return this.run('wine', [
      'cmd',
      '/c',
      ...setUp,
      'node',
      mocha,
      `C:\\${name}`,
      '--exit',
      '--no-color',
      ...flags,
    ]);
  }

  /** Ends the processes of this prefix, and no others. */
  async stop() {
    this.git?.close();
    if (fs.existsSync(this.drive))
      for (const flag of ['--kill', '--wait']) await this.run('wineserver', [flag]);
    fs.rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  private async run(program: string, args: string[]) {
    // Node for Windows cannot use a Unix pipe.
    const log = path.join(fs.mkdtempSync(path.join(this.folder, 'run-')), 'output');
    const descriptor = fs.openSync(log, 'a');
    const child = spawn(program, args, {
      cwd: fs.existsSync(this.drive) ? this.drive : this.folder,
      stdio: ['ignore', descriptor, descriptor],
      timeout: RUN_LIMIT_MS,
      env: {
        ...this.git?.variables,
        PATH: process.env.PATH,
        HOME: this.folder,
        LANG: 'C.UTF-8',
        WINEPREFIX: path.dirname(this.drive),
        WINEDEBUG: '-all',
        // No .NET, browser, desktop menus or crash dialog; the stand-ins in place of Wine's programs.
        WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe,winedbg.exe=;taskkill.exe,tasklist.exe=n',
        WINEPATH: String.raw`C:\node;C:\work\node_modules\.bin`,
        // Reading the title of the console crashes Node.
        NODE_OPTIONS: '--title=node',
      },
    });
    fs.closeSync(descriptor);
    const [code] = await once(child, 'exit');
    return { code, output: fs.readFileSync(log, 'utf8') };
  }
}
