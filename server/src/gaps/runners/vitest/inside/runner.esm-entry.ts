// What vitest loads as its `runner`. Vite may transform this file, so the work is in one that Node loads itself.
const load = process.getBuiltinModule('node:module').createRequire(import.meta.url);
const worker: typeof import('./worker.entry') = load('./vitest-worker.js');

export default worker.WorkerRunner;
