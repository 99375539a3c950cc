// Stands in for the process that `node --test` starts for a file. Like that one, it runs one file once.
import type { TestContext } from 'node:test';
import { failureFrom } from '../../../probe/failures';
import type { FileRunner, TestEvents } from '../../../probe/host';
import { loadTestFile } from '../../../probe/load-test-file';
import type { TestPlace } from '../../../probe/protocol';
import { takeJobs, type ProcessServices } from '../../../probe/take-jobs';
import { HOST_LISTENER, type HostListener } from './listener';

interface Started {
  place: TestPlace;
  context: TestContext;
}

function createRunner({ freshUrl, untilIdle }: ProcessServices): FileRunner {
  return {
    extensible: [],
    reset: async () => undefined,
    async run(file, events) {
      // Node takes the place of the snapshots from it.
      process.argv[1] = file;
      const started: Started[] = [];
      const reported = listen(events, started);
      await followTests(events, started);
      try {
        await loadTestFile(file, freshUrl);
      } catch (error) {
        return events.failed(failureFrom(error, file, 'import'));
      }
      // node:test ends its report only once the process has nothing left to do.
      await Promise.race([reported, untilIdle().then(() => reported)]);
      if (process.exitCode)
        events.failed({ kind: 'unhandled', message: 'The process was left with a failing exit code.' }, true);
    },
  };
}

/** Resolves at the end of the report, or at the failure that ends the run. */
function listen(events: TestEvents, started: Started[]): Promise<void> {
  return new Promise((ended) => {
    const listener: HostListener = {
      ended,
      failed({ titles, file: _, ...failure }) {
        const named = started.filter(({ context }) => context.fullName === titles.join(' > '));
        const test = named.find(({ context }) => Reflect.get(context, 'error')) ?? named[0];
        events.failed({ ...failure, test: test?.place });
        if (!events.toEnd) ended();
      },
    };
    Reflect.set(globalThis, HOST_LISTENER, listener);
  });
}

/** A reporter hears of a test too late to tell what it reached. Tests go by the order in which they start. */
async function followTests(events: TestEvents, started: Started[]): Promise<void> {
  const { beforeEach } = await import('node:test');
  beforeEach((context: TestContext | object) => {
    if (!('fullName' in context)) return;
    const place = { position: String(started.length), titles: context.fullName.split(' > ') };
    started.push({ place, context });
    events.started(place, 0);
    context.after(() => events.ended(place));
  });
}

void takeJobs({ units: [], setupFiles: [], serial: false }, createRunner);
