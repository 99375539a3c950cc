import { createRequire } from 'node:module';
import { rememberCompiled } from '../../../probe/node/modules/compiled-modules';
import { loadTestFile } from '../../../probe/node/modules/load-test-file';
import { paths } from '../../../probe/node/paths';
import { failureFrom, unhandledFailure } from '../../../probe/node/worker/failures';
import type { FileRunner, TestEvents } from '../../../probe/node/worker/runtime';
import type { ProcessServices } from '../../../probe/node/worker/take-jobs';
import type { Jasmine, JasmineClass } from './api';
import { followSpecs } from './follow';
import { watchExpect } from './matchers';

const { cache } = createRequire(__filename);
const CORE = /[\\/]jasmine-core[\\/]/;

/** Runs the whole suite as jasmine's command line does, but again and again, each time on a new jasmine-core. */
export class SuiteRunner implements FileRunner {
  readonly extensible = [];
  private events?: TestEvents;

  constructor(
    private readonly JasmineItself: JasmineClass,
    private readonly configured: Jasmine,
    private readonly filter: unknown,
    private readonly services: ProcessServices,
  ) {
    if (services.settings.reusable) rememberCompiled(services.settings);
    // While specs run, jasmine puts its own listeners in place of these.
    for (const event of ['uncaughtException', 'unhandledRejection'])
      process.removeAllListeners(event).on(event, (error) => this.events?.failed(unhandledFailure(error)));
  }

  async run(suite: string, events: TestEvents): Promise<void> {
    this.events = events;
    const { projectBaseDir, specFiles, helperFiles, requires, env } = this.configured;
    const { freshUrl, assertions, unwatched } = this.services;
    for (const file of Object.keys(cache)) if (CORE.test(file)) delete cache[file];
    const run: Jasmine = Object(unwatched(() => new this.JasmineItself({ projectBaseDir })));
    // The default filter is a function of the old instance.
    const { specFilter: _, ...settings } = env.configuration();
    run.env.configure({ ...settings, stopOnSpecFailure: !events.toEnd });
    Object.assign(run, { specFiles, helperFiles, requires, exitOnCompletion: false });
    run.loader = { load: (name) => loadTestFile(fileOf(name), freshUrl) };
    run.clearReporters();
    followSpecs(run, events);
    watchExpect(assertions);
    await run.execute([], this.filter).catch((error: unknown) => {
      events.failed(failureFrom(error, suite, 'import'), true);
    });
  }

  async reset(): Promise<void> {}
}

/** Jasmine takes a name with no ending for that of a package. */
export function fileOf(name: string): string {
  const isPath = !name.startsWith('@') && /^\.|\.[a-z]/i.test(name);
  return isPath ? paths.resolve(name) : createRequire(paths.resolve('index.js')).resolve(name);
}
