// The entry of the driver for `ng test`. The builder sets vitest up as usual, and then waits for ever.
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { DRIVER_OPTIONS, runDriver } from '../../vitest/inside/driver';
import { Build } from './build';
import { runCli } from './cli';

const POLL_MS = 100;

const build = new Build();

runDriver({
  open: ({ home, args, scratch }) =>
    new Promise((resolve, reject) => {
      // When it fails, the command line only sets an exit code, and our socket keeps the process alive.
      const watch = setInterval(
        () => process.exitCode && reject(new Error('"ng test" has failed.')),
        POLL_MS,
      );
      runCli({
        home,
        args,
        cacheFolder: path.join(scratch, `angular-${randomUUID().slice(0, 8)}`),
        async startVitest(node, options, viteOptions) {
          clearInterval(watch);
          // As vitest's `startVitest` does before it reads the config.
          Object.assign(process.env, {
            TEST: 'true',
            VITEST: 'true',
            NODE_ENV: process.env.NODE_ENV ?? 'test',
          });
          node
            .createVitest('test', { ...options, ...DRIVER_OPTIONS, run: true }, viteOptions)
            .then((vitest) => {
              build.handOver(vitest);
              resolve({ vitest, filter: [], ignoresUnhandledErrors: build.ignoresUnhandledErrors });
            })
            .catch(reject);
          await new Promise(() => undefined);
        },
      });
    }),
  build: (change) => build.again(change),
});
