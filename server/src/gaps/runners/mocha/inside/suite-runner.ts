import { watchChaiStyles, type Chai } from '../../../probe/core/capture/chai';
import type { TestReference } from '../../../probe/core/protocol';
import { rememberCompiled } from '../../../probe/node/modules/compiled-modules';
import { loadTestFile } from '../../../probe/node/modules/load-test-file';
import { paths } from '../../../probe/node/paths';
import { failureFrom, unhandledFailure } from '../../../probe/node/worker/failures';
import type { FileRunner, TestEvents } from '../../../probe/node/worker/runtime';
import type { ProcessServices } from '../../../probe/node/worker/take-jobs';
import type { Mocha, MochaClass, Runnable, Runner, Suite } from './api';

/** Runs the whole suite as mocha's command line does, but again and again. */
export class SuiteRunner implements FileRunner {
  readonly extensible: object[];
  private events?: TestEvents;
  private isRunning = false;

  constructor(
    private readonly MochaItself: MochaClass,
    private readonly configured: Mocha,
    chai: Chai | undefined,
    private readonly services: ProcessServices,
  ) {
    if (services.settings.reusable) rememberCompiled(services.settings);
    if (chai) watchChaiStyles(chai, services.assertions);
    this.extensible = chai ? [chai.Assertion.prototype] : [];
    for (const event of ['uncaughtException', 'unhandledRejection']) {
      process.removeAllListeners(event).on(event, (error) => {
        // While tests run, mocha blames an exception on one of them.
        if (!this.isRunning || event === 'unhandledRejection') this.events?.failed(unhandledFailure(error));
      });
    }
  }

  async run(_suite: string, events: TestEvents): Promise<void> {
    this.events = events;
    const { options } = this.configured;
    const mocha = new this.MochaItself({ ...options, bail: !events.toEnd, reporter: follower(events) });
    mocha.lazyLoadFiles(true);
    if (!(await this.load(mocha, events))) return;
    this.isRunning = true;
    const failures = await new Promise((resolve) => mocha.run(resolve));
    this.isRunning = false;
    mocha.dispose();
    // A failure outside any test, such as in a global fixture, or finding no test under `--fail-zero`.
    if (failures)
      events.failed({ kind: 'error', message: 'Mocha counted a failure.', by: 'hook', isCount: true }, true);
    // A fresh run goes on until its last timer has fired, and that can still fail it, or never come.
    else if (!options.exit) await this.services.untilIdle();
  }

  async reset(): Promise<void> {}

  private async load(mocha: Mocha, events: TestEvents): Promise<boolean> {
    for (const file of this.configured.files.map((given) => paths.resolve(given))) {
      try {
        mocha.suite.emit('pre-require', globalThis, file, mocha);
        mocha.suite.emit('require', await loadTestFile(file, this.services.freshUrl), file, mocha);
        mocha.suite.emit('post-require', globalThis, file, mocha);
      } catch (error) {
        events.failed({ ...failureFrom(error, file, 'import'), file });
        return false;
      }
    }
    return true;
  }
}

/** A reporter. Mocha announces a test before its `beforeEach` hooks, and ends it before its `afterEach` hooks. */
function follower(events: TestEvents): (runner: Runner) => void {
  return function follow(runner) {
    let current: TestReference | undefined;
    const end = (test?: Runnable): void => {
      if (current) events.ended(current, test?.timeout());
      current = undefined;
    };
    runner.on('test', (test: Runnable) => {
      end();
      current = referenceTo(test);
      events.started(current, test.timeout());
    });
    runner.on('test end', end).on('retry', end);
    runner.on('fail', (failed: Runnable, error: unknown) => {
      const test = failed.type === 'test' ? failed : failed.ctx?.currentTest;
      const { file } = failed;
      events.failed({
        ...failureFrom(error, file ?? '', failed.type === 'test' ? 'test' : 'hook'),
        file,
        test: test && referenceTo(test),
      });
    });
  };
}

/** Tests and suites are kept in two lists, and the tests run first. A retry is a copy that stands in for its test. */
function referenceTo(test: Runnable): TestReference {
  const index = test.parent.tests.indexOf(test.retriedTest?.() ?? test);
  return {
    position: [...indexesAbove(test.parent), index].join('.'),
    titles: test.titlePath(),
    file: test.file,
  };
}

function indexesAbove(suite: Suite): number[] {
  const { parent } = suite;
  return parent ? [...indexesAbove(parent), parent.tests.length + parent.suites.indexOf(suite)] : [];
}
