import assert from 'node:assert/strict';
import type { Browser, Page } from 'playwright-core';
import { CHROMIUM, launchChromium, NO_CHROMIUM } from '../support/chromium';
import { Project } from '../support/project';

const MARKUP = '</script><img src=x onerror=alert(1)>';

describe('index.html, in a browser', () => {
  let browser: Browser | undefined;
  let page: Page;
  let project: Project;
  const trouble: string[] = [];

  before(async function () {
    if (!CHROMIUM) {
      console.log(`    Skipped: ${NO_CHROMIUM}`);
      this.skip();
    }
    project = new Project(`
      --- src/<b> & é.ts
      export const isFree = (total) => total > 100;
      export const note = () => '${MARKUP}';
      --- src/other.ts
      export const unused = () => true;
      --- a.test.ts
      import { expect, it } from 'vitest';
      import { isFree, note } from './src/<b> & é';
      it('${MARKUP}', () => expect([isFree(20), note().length >= 0]).toEqual([false, true]));`);
    assert.equal((await project.run('gaps')).code, 0);

    const url = project.uri('.ts-oracle/gaps/index.html');
    browser = await launchChromium();
    page = await browser.newPage({ offline: true });
    page.on('request', (request) => /^(?:file|data):/.test(request.url()) || trouble.push(request.url()));
    page.on('console', (message) => message.type() === 'error' && trouble.push(message.text()));
    page.on('pageerror', ({ message }) => trouble.push(message));
    page.on('dialog', (dialog) => trouble.push(dialog.message()));
    await page.goto(url);
  });
  afterEach(() => assert.deepEqual(trouble, []));
  after(() => browser?.close());

  it("shows every directive, with the project's text as text", async () => {
    const directives = project.stored().flatMap(({ gap }) => gap?.directive.replaceAll('`', '') ?? []);
    assert.ok(directives.some((text) => text.includes(MARKUP)));
    assert.deepEqual(new Set(await page.locator('article > p').allInnerTexts()), new Set(directives));
    assert.equal(await page.locator('img').count(), 0);
  });

  it('leads from a gap to its file in the viewer, where the mutant has its directive too', async () => {
    await page.getByRole('link', { name: 'src/<b> & é.ts#isFree' }).click();
    await page.locator('mte-file').getByText('isFree').waitFor();
    await page.locator('svg.mutant-dot').first().click();
    await page
      .locator('mte-drawer-mutant')
      .getByText('Add a test where `total` equals `100`')
      .first()
      .waitFor();
  });

  it('leads back to the directives, by its link and by the history', async () => {
    await page.getByRole('link', { name: 'The gaps, with their directives' }).click();
    await page.getByRole('link', { name: 'Browse every mutant' }).click();
    await page.getByRole('link', { name: 'other.ts' }).waitFor();
    await page.goBack();
    await page.getByRole('heading', { name: 'Gap report' }).waitFor();
  });
});
