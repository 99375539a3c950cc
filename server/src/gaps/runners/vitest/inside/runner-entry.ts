// What vitest loads as its `runner`. Vite may transform this file, so the work is in one that Node loads itself.
import { createRequire } from 'node:module';

const host: typeof import('./host-runner') = createRequire(import.meta.url)('./vitest-host.js');

export default host.HostRunner;
