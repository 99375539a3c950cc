import { CHROMIUM } from './chromium';
import { Project } from './project';
import { install } from './runners';

/** With no way out to the network. */
const LAUNCH = JSON.stringify({
  executablePath: CHROMIUM,
  args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1'],
});

/** In the fixture, `BROWSER` stands for the options that turn browser mode on, and `PROVIDER` for their import. */
export function browserProject(fixture: string, vitest = '4.1') {
  const isOld = vitest === '3';
  const options = isOld
    ? `provider: 'playwright', instances: [{ browser: 'chromium', launch: ${LAUNCH} }]`
    : `provider: playwright({ launchOptions: ${LAUNCH} }), instances: [{ browser: 'chromium' }]`;
  const project = new Project(
    fixture
      .replace('PROVIDER', isOld ? '' : "import { playwright } from '@vitest/browser-playwright';")
      .replace('BROWSER', `enabled: true, ${options}`)
      .replaceAll("vitest/browser'", isOld ? "@vitest/browser/context'" : '$&'),
    { vitest },
  );
  const toolchain = vitest === '4.1' ? 'vitest-browser' : `vitest-${vitest}`;
  install(
    project,
    ['playwright', '@vitest/browser', ...(isOld ? [] : ['@vitest/browser-playwright'])],
    toolchain,
  );
  return project;
}
