import { failureFrom } from '../../../probe/node/worker/failures';
import type { TestEvents } from '../../../probe/node/worker/runtime';
import type { TestError, TestNode } from './api';
import { referenceTo, rootOf, type TreeListener } from './tree';

interface Reported {
  todo?: unknown;
  skip?: unknown;
  details: { error: TestError; type?: string };
}

/** Passes on what happens to the tests of one run of a file, and skips those after the first failure. */
export class FileRun implements TreeListener {
  root?: TestNode;
  /** Resolves at the failure that ends the run. */
  readonly failure: Promise<void>;
  private stop = (): void => undefined;
  private isStopped = false;
  private readonly running = new Set<TestNode>();

  constructor(
    private readonly file: string,
    private readonly events: TestEvents,
  ) {
    this.failure = new Promise((resolve) => (this.stop = resolve));
  }

  get isFinished(): boolean {
    return this.root?.subtests.every(({ finished }) => finished) ?? true;
  }

  adopt(root: TestNode): void {
    this.root = root;
    // What fails with no error of its own, such as a parent, or is no test, such as an `after` of the file.
    root.reporter.on('test:fail', ({ todo, skip, details }: Reported) => {
      if (todo === undefined && skip === undefined && this.counts(details.type)) this.fail(details.error);
    });
  }

  starting(node: TestNode): void {
    if (!this.root) this.adopt(rootOf(node));
    if (this.isStopped) Object.assign(node, { skipped: true, fn: () => undefined });
    if (node.skipped || node.filtered) return;
    this.running.add(node);
    this.events.started(referenceTo(node), node.timeout ?? 0);
  }

  ended(node: TestNode): void {
    if (!this.root) this.adopt(rootOf(node));
    if (this.running.delete(node)) this.events.ended(referenceTo(node));
    if (node.error && !node.skipped && !node.isTodo && this.counts(node.reportedType))
      this.fail(causeOf(node) ?? node.error, node);
  }

  failToLoad(error: unknown): void {
    this.events.failed(failureFrom(error, this.file, 'import'));
    this.end();
  }

  /** Node 22 shows a suite as failed whose body or `after` hook throws, but exits with 0 unless a test fails with it. */
  private counts(type: string | undefined): boolean {
    return type !== 'suite' || this.root?.harness?.success !== true;
  }

  private fail(error: TestError, node?: TestNode): void {
    const raiser = error.failureType === 'hookFailed' ? 'hook' : 'test';
    const failure = failureFrom(error.cause ?? error, this.file, raiser);
    // The reporter repeats what a test has said itself, and a parent repeats what its tests have.
    const isCount = node ? error.failureType === 'subtestsFailed' : raiser !== 'hook';
    this.events.failed({ ...failure, isCount, test: node && referenceTo(node) }, !node || isCount);
    if (!this.events.toEnd) this.end();
  }

  private end(): void {
    this.isStopped = true;
    this.stop();
  }
}

/** A test that its parent cancels fails with that one's error. */
function causeOf({ error, parent }: TestNode): TestError | null {
  return (error?.failureType === 'cancelledByParent' && parent && causeOf(parent)) || error;
}
