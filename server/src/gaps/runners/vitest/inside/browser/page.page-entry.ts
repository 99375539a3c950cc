// Runs in each frame of a test worker's page, before the frame's own scripts.
import { PageRuntime } from '../../../../probe/browser/page-runtime';
import { PAGE_SLOT, type PageJob, type PageSlot } from '../../../../probe/browser/protocol';
import { attempt } from '../../../../probe/core/attempt';
import { intercept } from '../../../../probe/core/intercept';
import { SWITCH } from '../../../../probe/core/protocol';
import { Switchboard } from '../../../../probe/core/switchboard';
import { watchChai } from '../assertions';
import { numberFiles } from '../tasks';
import { watchTasks } from '../watch-tasks';
import type { Task, TestRunner, WorkerApi } from '../worker-api';

interface Frame {
  name: string;
  top: Frame;
  parent: Frame;
  [PAGE_SLOT]?: PageSlot;
  [SWITCH]?: unknown;
  /** These two are private to vitest. */
  __vitest_index__: WorkerApi;
  __vitest_browser_runner__: { commands: object; runner?: BrowserRunner };
}

interface BrowserRunner extends TestRunner {
  config: { testTimeout: number };
  onBeforeCollect?: (...args: unknown[]) => unknown;
}

declare const window: Frame;

// Taken at load, as tests replace them.
const { parse, stringify } = JSON;

function takeJob(slot: PageSlot, job: PageJob): void {
  slot.job = undefined;
  const runtime = new PageRuntime(job);
  slot.finish = () => stringify(runtime.finish());
  numberFiles(job.members);
  whenSet(window, '__vitest_browser_runner__', (state) =>
    whenSet(state, 'runner', (runner) => runner && watchRunner(runner, runtime)),
  );
}

function watchRunner(runner: BrowserRunner, runtime: PageRuntime): void {
  const reportFile = watchTasks(runner, runtime, runner.config.testTimeout);
  intercept(runner, 'onAfterRunFiles', (proceed, [files]) => {
    const tasks: Task[] = Object(files);
    for (const task of tasks) reportFile(task);
    return proceed();
  });
  const { onBeforeCollect } = runner;
  runner.onBeforeCollect = (...args) => {
    runner.onBeforeCollect = onBeforeCollect;
    const { __vitest_index__: api, __vitest_browser_runner__: state } = window;
    watchChai(api, runtime.assertions);
    runtime.begin();
    intercept(state.commands, 'triggerCommand', (proceed, [name]) => {
      // The others run in Node, where they can change files.
      if (!String(name).startsWith('__vitest')) runtime.network.refuseIfSealed(String(name));
      return proceed();
    });
    return onBeforeCollect?.apply(runner, args);
  };
}

function whenSet<Owner extends object, Name extends keyof Owner>(
  owner: Owner,
  name: Name,
  listen: (value: Owner[Name]) => void,
): void {
  Reflect.defineProperty(owner, name, {
    configurable: true,
    set(value: Owner[Name]) {
      Reflect.defineProperty(owner, name, { value, configurable: true, writable: true, enumerable: true });
      listen(value);
    },
  });
}

if (window.parent !== window.top) {
  // A frame that a test has made may load the source too. One from another origin hides its parent.
  attempt(() => Reflect.defineProperty(window, SWITCH, { value: window.parent[SWITCH] }));
} else if (window.name === 'vitest-iframe' && Reflect.get(globalThis, 'location').protocol !== 'about:') {
  const slot = attempt(() => window.top[PAGE_SLOT]);
  // A test can reload its frame.
  if (slot?.job === undefined) Switchboard.shared();
  else takeJob(slot, parse(slot.job));
}
