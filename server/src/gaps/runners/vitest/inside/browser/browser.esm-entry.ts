// A reporter for a fresh run, which keeps the output of browser mode out of the project.
import { OUTPUT_VARIABLE } from '../../messages';
import type { Project } from '../main-api';
import { divertOutput, divertScreenshots } from './output';

export default class BrowserOutput {
  private readonly folder = process.env[OUTPUT_VARIABLE] ?? '';

  onInit({ projects = [] }: { projects?: Project[] }): void {
    for (const project of projects) {
      divertOutput(project, this.folder);
      this.onBrowserInit(project);
    }
  }

  onBrowserInit({ browser }: Project): void {
    // Before vitest 2, it is only a Vite server.
    if (browser?.state) divertScreenshots(browser, this.folder);
  }
}
