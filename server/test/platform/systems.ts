// The suites of this folder are for Windows and macOS. On Linux, `npm run test:wine` runs them.
import path from 'node:path';
import { findUp } from '../../src/files';
import { TYPESCRIPT } from '../support/compilers';
import { Project, REPOSITORY } from '../support/project';

export const IS_WINDOWS = process.platform === 'win32';

// In a parallel run each test file gets its own `describe`, so it is looked up at each call.
export function describeOnWindows(title: string, body: () => void) {
  (IS_WINDOWS ? describe : describe.skip)(title, body);
}

export function describeWhereCaseIsIgnored(title: string, body: () => void) {
  (IS_WINDOWS || process.platform === 'darwin' ? describe : describe.skip)(title, body);
}

/** A project in a folder with capitals, a space and an accent, that can import some of the repository's packages. */
export function projectWith(packages: string[], fixture: string, manifest: object = {}) {
  const project = new Project(fixture, { vitest: null, name: 'My Café' });
  project.write({ 'package.json': JSON.stringify(manifest) });
  // Wine has no links, so there the packages are installed above the temp folder.
  for (const name of packages.filter((one) => !findUp(project.root, `node_modules/${one}`)))
    project.link(
      `node_modules/${name}`,
      name === 'typescript' ? TYPESCRIPT['5.9'] : path.join(REPOSITORY, 'node_modules', name),
    );
  return project;
}
