import assert from 'node:assert';
import { createRequire } from 'node:module';
import { setImmediate } from 'node:timers/promises';
import { intercept } from '../../../probe/core/intercept';
import { rememberCompiled } from '../../../probe/node/modules/compiled-modules';
import { loadTestFile } from '../../../probe/node/modules/load-test-file';
import type { FileRunner, TestEvents } from '../../../probe/node/worker/runtime';
import type { ProcessServices } from '../../../probe/node/worker/take-jobs';
import type { NodeTest, TestNode } from './api';
import { FileRun } from './file-run';
import { followTests, onEachNode } from './tree';

// Taken at load, as tests fake it.
const nextTurn = setImmediate;

/** Skipped tests take no time, so a tree that has not ended after this many turns of the loop is given up. */
const TURNS_TO_END = 20;

/** Runs a test file as a child process of `node --test` would. A reusable worker gives each run a new root. */
export class NodeTestRunner implements FileRunner {
  readonly extensible = [];
  private readonly test: NodeTest = createRequire(__filename)('node:test');
  private current?: FileRun;
  /** Node keeps the snapshots of all roots with the first that asserts. */
  private snapshots?: Map<string, unknown>;
  private cannotReset = false;

  constructor(
    private readonly services: ProcessServices,
    private readonly forcesExit: boolean,
  ) {
    if (services.settings.reusable) rememberCompiled(services.settings);
    followTests({
      starting: (node) => this.current?.starting(node),
      ended: (node) => this.current?.ended(node),
    });
    // Otherwise `t.assert.ok` goes past `node:assert`.
    this.test.assert?.register('ok', (...args) => Reflect.apply(assert.ok, assert, args));
    // What these set cannot be read or undone.
    for (const owner of [this.test.snapshot ?? {}, this.test.assert ?? {}])
      for (const name of Object.keys(owner))
        intercept(owner, name, (proceed) => ((this.cannotReset = true), proceed()));
  }

  async run(file: string, events: TestEvents): Promise<void> {
    const run = (this.current = new FileRun(file, events));
    // Node takes the place of the snapshots from it.
    process.argv[1] = file;
    if (this.services.settings.reusable) run.adopt(this.newRoot(file));
    const loaded = loadTestFile(file, this.services.freshUrl).then(
      () => true,
      (error: unknown) => (run.failToLoad(error), true),
    );
    // Node ends the tests only when the process has nothing left to do, and until then an error still fails them.
    const ended = this.forcesExit
      ? loaded.then(() => untilFinished(run, Infinity))
      : this.services.untilIdle();
    await Promise.race([run.failure, ended]);
    if (!(await Promise.race([loaded, nextTurn(false)]))) {
      this.cannotReset = true;
      events.failed({ kind: 'stalled', message: 'The test file never finished loading.' }, true);
    }
    if (process.exitCode) {
      const message = run.root?.diagnostics[0] ?? 'The process was left with a failing exit code.';
      events.failed({ kind: 'unhandled', message, isCount: !run.root?.diagnostics[0] }, true);
    }
  }

  async reset(): Promise<void> {
    const run = this.current;
    const hasEnded = !run || (await untilFinished(run, TURNS_TO_END));
    this.current = undefined;
    await run?.root?.harness?.teardown();
    this.snapshots ??= run?.root?.harness?.snapshotManager?.cache;
    this.snapshots?.clear();
    this.test.mock.reset();
    if (this.cannotReset || !hasEnded) throw new Error('The test worker cannot be reset.');
  }

  private newRoot(file: string): TestNode {
    const made: TestNode[] = [];
    const stop = onEachNode((node) => made.push(node));
    // With a set-up that never ends, Node makes the root and loads nothing. It would swallow an error at import.
    this.test.run({ files: [], setup: () => new Promise(() => undefined) });
    stop();
    const [root] = made;
    if (!root) throw new Error('node:test made no root.');
    root.entryFile = file;
    root.reporter.resume();
    return root;
  }
}

async function untilFinished(run: FileRun, turns: number): Promise<boolean> {
  for (let turn = 0; turn < turns && !run.isFinished; turn++) await nextTurn();
  // For the file's own `after` hooks.
  await nextTurn();
  return run.isFinished;
}
