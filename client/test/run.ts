// Runs the editor suite on a copy of test-workspace: in code-server if CODE_SERVER_PREFIX is set, else in desktop VS Code.
// An argument, such as `types`, names the one test file to run.
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { runTests } from '@vscode/test-electron';
import { buildSync } from 'esbuild';
import { startCodeServer } from './code-server';
import settings from './editor-settings.json';

const SUITE_LIMIT_MS = 10 * 60_000;

/** That of CI's code-server. From 1.131 on, macOS needs @vscode/test-electron 3.1, which needs Node 22. */
const DESKTOP_VERSION = '1.114.0';

const repository = path.resolve(__dirname, '../..');
const development = {
  extensionDevelopmentPath: repository,
  extensionTestsPath: path.join(repository, '.vscode-test/suite/suite.js'),
};

async function main() {
  rmSync(path.dirname(development.extensionTestsPath), { recursive: true, force: true });
  buildSync({
    entryPoints: [
      path.join(__dirname, 'suite.ts'),
      // A pattern has slashes on every system.
      path.join(__dirname, `${process.argv[2] ?? '*'}.test.ts`).replaceAll(path.sep, '/'),
    ],
    outdir: path.dirname(development.extensionTestsPath),
    bundle: true,
    platform: 'node',
    external: ['vscode', 'mocha'],
    sourcemap: 'inline',
  });
  const scratch = realpathSync.native(mkdtempSync(path.join(tmpdir(), 'oracle-')));
  try {
    const project = copyTestWorkspace(path.join(scratch, 'checkout'));
    const home = path.join(scratch, 'editor');
    const prefix = process.env.CODE_SERVER_PREFIX;
    process.exitCode = prefix ? await inCodeServer(prefix, home, project) : await onDesktop(home, project);
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

function copyTestWorkspace(project: string) {
  cpSync(path.join(repository, 'test-workspace'), project, {
    recursive: true,
    filter: (file) => !['node_modules', '.ts-oracle'].includes(path.basename(file)),
  });
  symlinkSync(path.join(repository, 'node_modules'), path.join(project, 'node_modules'), 'junction');
  return project;
}

function onDesktop(home: string, project: string) {
  mkdirSync(path.join(home, 'User'), { recursive: true });
  writeFileSync(path.join(home, 'User/settings.json'), JSON.stringify(settings));
  return runTests({
    ...development,
    version: DESKTOP_VERSION,
    launchArgs: [project, '--disable-extensions', `--user-data-dir=${home}`],
  });
}

async function inCodeServer(prefix: string, home: string, project: string) {
  const editor = await startCodeServer({ prefix, home, settings, trusted: true });
  try {
    const page = await editor.browser.newPage();
    return await new Promise<number>((resolve, reject) => {
      setTimeout(() => reject(new Error('The editor suite did not end.')), SUITE_LIMIT_MS).unref();
      page.on('crash', () => reject(new Error('The browser crashed.')));
      Promise.all([
        page.exposeFunction('codeAutomationLog', (_level: string, args: unknown[]) => console.log(...args)),
        page.exposeFunction('codeAutomationExit', resolve),
      ])
        .then(() => page.goto(editor.urlOf(project, development)))
        .catch(reject);
    });
  } finally {
    await editor.close();
  }
}

main().catch((error: unknown) => {
  console.error(error);
  process.exitCode = 1;
});
