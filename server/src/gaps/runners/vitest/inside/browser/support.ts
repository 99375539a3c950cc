import type { ProjectConfig } from '../main-api';

/** Why the tests of a project in browser mode cannot run in a test worker, if they cannot. */
export function whyNoPageWorker(version: string, { browser }: ProjectConfig): string | undefined {
  if (/^(?:2|3\.[01])\./.test(version)) return `the tests run in a browser, and vitest is older than 3.2`;
  const { name, options } =
    typeof browser?.provider === 'object' ? browser.provider : { name: browser?.provider };
  if (name !== 'playwright') return 'the tests run in a browser that Playwright does not drive';
  return options?.persistentContext ? 'the tests run in a browser that keeps its profile' : undefined;
}

/** Only Chromium can be told to forget all that a run has stored. */
export function canResetPage({ browser }: ProjectConfig): boolean {
  return browser?.name === 'chromium';
}

/** Whether the test files of a page run in one frame. From vitest 5 on, there is one option for Node and the browser. */
export function sharesFrame(version: string, { browser, isolate }: ProjectConfig): boolean {
  return (Number.parseInt(version) < 5 ? browser?.isolate : isolate) === false;
}
