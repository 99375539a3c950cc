import {
  rerunBaselines,
  runGaps,
  type BaselineOutcome,
  type GapEvent,
  type GapRequest,
  type GapRun,
  type RunServices,
} from '../gaps';
import { isComponentFile } from '../files';
import { recordBaseline } from '../health';
import { contentDigest } from '../git';
import { unlessRefused } from '../refusal';
import { buildId, recordSuccess } from '../storage';
import { CheckService } from './check-service';
import { Layouts } from './results/layouts';
import { ResultStore, type StoreOptions } from './results/result-store';
import { CheckThread } from './threads/check-thread';
import { SyntaxThread } from './threads/syntax-thread';
import { TypeService } from './type-service/type-service';

export interface RunObserver extends Pick<RunServices, 'pool' | 'superseded' | 'isVisible'> {
  /** Stops the run. What was judged until then is kept. */
  signal: AbortSignal;
  onEvent(event: GapEvent): void;
}

/** One project root, with its threads and its results. */
export class Workspace {
  readonly syntax = new SyntaxThread();
  readonly layouts = new Layouts(this.syntax);
  private readonly checkThread: CheckThread;
  readonly types: TypeService;
  readonly checks: CheckService;
  readonly store: ResultStore;

  constructor(
    readonly root: string,
    storeOptions?: Pick<StoreOptions, 'usesThread' | 'onChange'>,
  ) {
    this.checkThread = new CheckThread(() => this.types.root);
    this.types = new TypeService(root, this.checkThread);
    this.checks = new CheckService(this.checkThread, this.types);
    this.store = new ResultStore({ root: this.types.root, layouts: this.layouts, ...storeOptions });
  }

  async findGaps(request: GapRequest, observer: RunObserver): Promise<GapRun> {
    const { out } = request;
    const store = out ? new ResultStore({ root: this.types.root, layouts: this.layouts, out }) : this.store;
    const run = await runGaps(this.root, request, {
      ...observer,
      build: buildId(),
      emit: (event) => observer.onEvent(event),
      save: (update) => store.save(update),
      onBaseline: this.recordBaseline,
      syntax: (operation, argument) => this.syntax.call(operation, argument),
      compilerErrors: async (file, content) => {
        if (isComponentFile(file)) return [];
        const { diagnostics } = await this.types.diagnose({ file, content, signal: observer.signal });
        return diagnostics.filter(({ category }) => category === 'error');
      },
      compilerInputs: (files) =>
        this.types.inputsOf(
          files.filter((file) => !isComponentFile(file)),
          observer.signal,
        ),
    });
    if (!run.stopped) await recordSuccess(this.root, 'gaps');
    return run;
  }

  async rerunBaselines(request: { folders: string[]; node: string }, signal: AbortSignal): Promise<void> {
    await rerunBaselines(this.root, request, { signal, onBaseline: this.recordBaseline });
    await recordSuccess(this.root, 'gaps');
  }

  /** A digest of the saved code and configs. */
  async contentDigest(): Promise<string> {
    return contentDigest(await this.checks.snapshot());
  }

  dispose(): void {
    this.syntax.release();
    this.checkThread.release();
    this.types.dispose();
  }

  /** Only the health review reads this record, so a failure to write it does not fail the run. */
  private readonly recordBaseline = (folder: string, outcome: BaselineOutcome): Promise<void> =>
    unlessRefused(recordBaseline(this.root, folder, outcome, () => this.contentDigest()));
}
