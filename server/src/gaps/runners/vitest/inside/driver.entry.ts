// The entry of the driver for a project that calls vitest itself.
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { DRIVER_OPTIONS, runDriver } from './driver';
import type { Vitest } from './main-api';
import { adaptVitest2, type Vitest2 } from './vitest-2';

interface VitestNode {
  parseCLI(argv: string[]): { filter: string[]; options: Record<string, unknown> };
  createVitest(mode: 'test', options: object): Promise<Vitest | Vitest2>;
}

runDriver({
  async open({ home, args }) {
    // As vitest's command line does before it reads the config.
    Object.assign(process.env, { TEST: 'true', VITEST: 'true', NODE_ENV: process.env.NODE_ENV ?? 'test' });
    const node: VitestNode = await import(pathToFileURL(path.join(home, 'dist', 'node.js')).href);
    const { filter, options } = node.parseCLI(['vitest', 'run', ...args]);
    const { exclude, ...rest } = options;
    const cliExclude = exclude === undefined ? undefined : [exclude].flat();
    const vitest = await node.createVitest('test', { ...rest, cliExclude, ...DRIVER_OPTIONS });
    return { vitest: 'getRootProject' in vitest ? vitest : adaptVitest2(vitest), filter };
  },
});
