// The .vsix, installed in the real editor and used from outside. Only an installed extension is held to its trust declaration.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Page } from 'playwright-core';
import { eventually } from '../../../server/test/lsp/editor';
import { Project, REPOSITORY } from '../../../server/test/support/project';
import { startCodeServer } from '../code-server';
import editorSettings from '../editor-settings.json';

const prefix = process.env.CODE_SERVER_PREFIX;
const BOUNDARY = /subtotal: 5000.* is 0, but 390 with > · Add test/;

describe('the installed extension', () => {
  const scratch = new Project({}, { vitest: null });
  const vsix = scratch.path('ts-oracle.vsix');
  let editor: Awaited<ReturnType<typeof startCodeServer>> | undefined;
  let opened = 0;
  let page: Page;

  before(() => {
    assert.ok(prefix, 'Set CODE_SERVER_PREFIX to where code-server is installed.');
    execFileSync('npm', ['run', 'package', '--', '--out', vsix], { cwd: REPOSITORY, stdio: 'pipe' });
  });
  afterEach(async function () {
    if (editor && this.currentTest?.state === 'failed')
      await page.screenshot({ path: path.join(REPOSITORY, '.vscode-test', `failed-${opened}.png`) });
    await editor?.close();
    editor = undefined;
  });

  async function open(project: Project, file: string, trusted: boolean) {
    const settings = { ...editorSettings, 'tsOracle.gaps.live': true, 'chat.disableAIFeatures': false };
    editor = await startCodeServer({
      prefix: prefix!,
      home: scratch.path(`editor-${++opened}`),
      settings,
      trusted,
      vsix,
    });
    page = await editor.browser.newPage({ viewport: { width: 1400, height: 900 } });
    page.setDefaultTimeout(120_000);
    await page.goto(editor.urlOf(project.root));
    await page.locator('.explorer-folders-view .monaco-list-row').first().waitFor();
    await pick(file, path.basename(file));
    await page.locator('.tab', { hasText: path.basename(file) }).waitFor();
  }

  async function pick(typed: string, row = typed.replace('>', '')) {
    await page.keyboard.press('F1');
    await page.locator('.quick-input-box input').fill(typed);
    await choose(row);
  }

  /** With no pointer, whose hover would cover the next list. */
  const choose = (hasText: string) =>
    page.locator('.quick-input-list .monaco-list-row', { hasText }).first().dispatchEvent('click');

  const lens = (hasText: string | RegExp) => page.locator('.codelens-decoration a', { hasText }).first();

  /** The programs of this install that are running. */
  const running = () =>
    readdirSync('/proc')
      .flatMap((id) => {
        try {
          const words = readFileSync(`/proc/${id}/cmdline`, 'utf8').split('\0');
          return words.filter((word) =>
            word.startsWith(scratch.path(`editor-${opened}/extensions/ts-oracle`)),
          );
        } catch {
          return [];
        }
      })
      .map((file) => path.basename(file));

  function checkout() {
    const project = new Project({});
    cpSync(path.join(REPOSITORY, 'test-workspace'), project.root, {
      recursive: true,
      filter: (file) => !['node_modules', '.ts-oracle'].includes(path.basename(file)),
    });
    return project;
  }

  it('is under 5 MB', () => assert.ok(statSync(vsix).size < 5e6));

  it('loads no library to activate', () => {
    const { sources } = JSON.parse(readFileSync(path.join(REPOSITORY, 'dist/extension.js.map'), 'utf8'));
    assert.ok(sources.includes('../client/src/extension.ts'));
    assert.deepEqual(
      sources.filter((file: string) => file.includes('node_modules')),
      [],
    );
  });

  it('leads from the first click to a closed gap, which the walkthrough sees', async () => {
    const project = checkout();
    await open(project, 'src/shipping.ts', true);
    await pick('>Welcome: Open Walkthrough');
    await choose('Close Your First Gap');
    await page.getByText('Run the Doctor').click();
    await page.locator('.tab', { hasText: 'Doctor' }).waitFor();
    await page.locator('.tab', { hasText: 'shipping.ts' }).click();
    await lens('Find gaps').click();
    await lens(BOUNDARY).waitFor();
    assert.ok(running().includes('server.js'));

    await lens(BOUNDARY).click();
    await page
      .locator('.notification-toast', { hasText: 'records what the code does today' })
      .getByRole('button', { name: 'Add', exact: true })
      .click();
    await page.locator('.tab.active', { hasText: /^\s*shipping\.test\.ts/ }).waitFor();
    await page.locator('.tab', { hasText: /^\s*shipping\.ts/ }).click();
    await lens('2 gaps').waitFor();
    assert.match(project.read('test/shipping.test.ts'), /when order.subtotal equals FREE_FROM/);

    await page.locator('.tab', { hasText: /Welcome|Walkthrough/ }).click();
    for (const step of ['setUp', 'find', 'read', 'close'])
      await page.locator(`.codicon.complete[data-done-step-id$="#${step}"]`).waitFor();
    await page.locator('.getting-started-step', { hasText: 'Close it with a test' }).click();
    await page.getByText('Close a Gap', { exact: true }).click();
    await page
      .locator('.quick-input-list .monaco-list-row', { hasText: 'src/shipping.ts:' })
      .first()
      .waitFor();
  });

  it('shows a failing test beside the whole error, and leaves no lens running', async () => {
    const project = new Project({
      'src/sum.js': 'export function sum(a, b) {\n  return a + b;\n}\n',
      'sum.test.js': `import { it } from 'vitest';\nimport { sum } from './src/sum.js';\n\nit('adds', () => {\n  throw new Error('very '.repeat(sum(20, 20)) + 'long');\n});\n`,
    });
    await open(project, 'src/sum.js', true);
    await lens('Find gaps').click();
    const button = page.locator('.notification-toast').getByRole('button', { name: 'Show the Test' });
    await button.waitFor();
    await lens(/^Find gaps$/).waitFor();
    await button.click();
    await page.locator('.tab.active', { hasText: 'sum.test.js' }).waitFor();
    await page.locator('.statusbar-item', { hasText: 'Ln 4,' }).waitFor();
    await page.locator('.view-line', { hasText: /Replay:/ }).waitFor();
  });

  it('names the error that several failing tests share', async () => {
    const project = new Project({
      'src/sum.js': 'export function sum(a, b) {\n  return a + b;\n}\n',
      'sum.test.js': `import { it } from 'vitest';\nimport { sum } from './src/sum.js';\n\nit('adds', () => void sum(1, 2));\nit.each([1, 2])('loads %i', () => {\n  throw new Error('No database');\n});\n`,
    });
    await open(project, 'src/sum.js', true);
    await lens('Find gaps').click();
    await page
      .locator('.notification-toast', { hasText: /Set aside 2 tests .*No database/ })
      .getByRole('button', { name: 'Show the Test' })
      .waitFor();
  });

  it('leads to the owning test of a gap that it finds no test for', async () => {
    const project = new Project({
      'src/sum.js':
        'export function sum(a, b) {\n  const unused = a - b;\n  globalThis.seen?.(unused);\n  return a + b;\n}\n',
      'sum.test.js': `import { expect, it } from 'vitest';\nimport { sum } from './src/sum.js';\n\nit('adds', () => expect(sum(1, 2)).toBe(3));\n`,
    });
    await open(project, 'src/sum.js', true);
    await lens('Find gaps').click();
    await lens('Find gaps again').waitFor();
    await lens('- → +').click();
    await choose('Close gap');
    await page.locator('.notification-toast').getByRole('button', { name: 'Open the Owning Test' }).click();
    await page.locator('.tab.active', { hasText: 'sum.test.js' }).waitFor();
  });

  it("keeps an unsafe flag right below the editor's own entry, as the word is typed in a long list", async () => {
    const members = Array.from({ length: 150 }, (_, n) => `aloo${n}se: number; loos${n}: string;`).join(' ');
    const project = new Project({
      'a.ts': `declare const box: { ${members} loose: any; looser: string };\nexport {};\nbox`,
    });
    project.link('node_modules/typescript', path.join(REPOSITORY, 'node_modules/typescript'));
    await open(project, 'a.ts', true);
    await page.locator('.squiggly-warning').first().waitFor();
    await page.keyboard.press('Control+End');
    await page.keyboard.type('.');
    const row = (index: number, hasText: RegExp) =>
      page.locator(`.suggest-widget.visible .monaco-list-row[data-index="${index}"]`, { hasText });
    await row(0, /^aloo0se/).waitFor();
    await page.keyboard.type('loos', { delay: 150 });
    // A flag that takes over a second waits for the next key.
    const flag = row(1, /^loose ⚠/);
    for (let tries = 0; tries < 20 && !(await flag.isVisible()); tries++) {
      if (tries > 0) await page.keyboard.press('Backspace');
      await page.keyboard.type('e');
      await page.waitForTimeout(1500);
    }
    await flag.waitFor();
  });

  it('starts for a repository with no package.json, and checks a file when it is saved', async () => {
    const project = new Project({ 'cart.py': 'import tax\n', 'tax.py': '' }, { vitest: null });
    project.delete('package.json');
    project.commit();
    await open(project, 'tax.py', true);
    await eventually(() => assert.ok(running().includes('server.js')));
    await page.locator('.view-line').first().click();
    await page.keyboard.insertText('import cart');
    await page.keyboard.press('Control+S');
    await pick('>View: Toggle Problems');
    await page.locator('.markers-panel .monaco-list-row', { hasText: 'tax.py → cart.py → tax.py' }).waitFor();
  });

  it('shows what a Python file gained before the window opened', async () => {
    const project = new Project({ 'cart.py': 'import tax\n', 'tax.py': '' }, { vitest: null });
    project.commit();
    project.write({ 'tax.py': 'import cart\n' });
    await open(project, 'tax.py', true);
    await pick('>View: Toggle Problems');
    await page.locator('.markers-panel .monaco-list-row', { hasText: 'tax.py → cart.py → tax.py' }).waitFor();
  });

  it("finds a folder's gaps from the explorer's menu", async () => {
    await open(checkout(), 'src/shipping.ts', true);
    await lens('Find gaps').waitFor();
    await page
      .locator('.explorer-folders-view .monaco-list-row[aria-label="src"]')
      .click({ button: 'right' });
    await page.getByRole('menuitem', { name: 'Find Gaps in Folder' }).hover();
    await page.keyboard.press('Enter');
    await lens('Find gaps again').waitFor();
    await pick('src/pricing.ts', 'pricing.ts');
    await page.locator('.tab.active', { hasText: 'pricing.ts' }).waitFor();
    await lens('Find gaps again').waitFor();
  });

  it('accepts the gap at the cursor, with a reason that it asks for', async () => {
    const project = checkout();
    await open(project, 'src/shipping.ts', true);
    await lens('Find gaps').click();
    await lens('Find gaps again').waitFor();
    await page.locator('.view-line', { hasText: 'Math.ceil' }).click();
    await pick('>Oracle: Accept Gap');
    await page.getByText('Accept not judged: ceil → floor, and 2 more with the same cause').first().waitFor();
    await page.keyboard.type('Priced by the carrier');
    await page.keyboard.press('Enter');
    await lens('1 accepted').waitFor();
    assert.match(
      project.read('ts-oracle.json'),
      /"function": "shippingCost", .*"reason": "Priced by the carrier"/,
    );
  });

  it("offers its tools to the editor's agents", async () => {
    await open(checkout(), 'src/shipping.ts', true);
    await lens('Find gaps').waitFor();
    await pick('>MCP: List Servers');
    await choose('TS Oracle');
    await choose('Start Server');
    await page.locator('.view-line', { hasText: /Discovered\s10\stools/ }).waitFor();
  });

  it('runs nothing in Restricted Mode, and says why', async () => {
    const project = checkout();
    await open(project, 'src/shipping.ts', false);
    await page.locator('.statusbar-item', { hasText: 'Oracle is off' }).waitFor();
    await pick('>Oracle: Find Gaps in File');
    await page
      .locator('.notification-list-item', { hasText: /compiler and tests, so it is off in Restricted Mode/ })
      .waitFor();
    assert.deepEqual([running(), project.has('.ts-oracle'), await lens(/./).count()], [[], false, 0]);
  });

  it('starts no process for a stray script in a project of another kind', async () => {
    const project = new Project({ 'site.py': '', 'menu.js': 'function open() {}\n' }, { vitest: null });
    project.delete('package.json');
    await open(project, 'menu.js', true);
    await pick('>Developer: Show Running Extensions');
    await page.locator('.runtime-extensions-editor .name', { hasText: 'TS Oracle' }).waitFor();
    assert.deepEqual([running(), project.has('.ts-oracle')], [[], false]);
  });
});
