import type { Census, CheckRequest, CheckResult, FileMetrics, ImportGraph } from '../checks';
import type { Edits, Snapshot } from '../git';
import { CHECK_TIMEOUT_MS, CheckThread } from './threads/check-thread';
import type { TypeService } from './type-service/type-service';

export interface CheckOptions extends Omit<CheckRequest, 'cells' | 'subject' | 'typesStamp'> {
  signal?: AbortSignal;
}

const OPTIONS = { timeoutMs: CHECK_TIMEOUT_MS };

/**
 * What a change made worse, and what any state of the project holds. Paths are root-relative. A `revision` names a
 * commit, which is read with no checkout; without one, the worktree is meant.
 */
export class CheckService {
  constructor(
    private readonly thread: CheckThread,
    private readonly types: TypeService,
  ) {}

  async run({ signal, ...request }: CheckOptions): Promise<CheckResult> {
    // Another language's checker can take minutes, for which the editor's checks must not wait.
    const thread = request.native ? new CheckThread(() => this.types.root) : this.thread;
    try {
      return await thread.run(request, {
        signal,
        // Unsaved texts count only where the view names them.
        askCompiler: (asked) => this.types.checkFiles(asked, { overlays: new Map(), signal }),
      });
    } finally {
      if (thread !== this.thread) thread.release();
    }
  }

  graph(revision?: string): Promise<ImportGraph> {
    return this.thread.call('graph', { root: this.types.root, revision }, OPTIONS);
  }

  census({ readOnly }: { readOnly: boolean }): Promise<Census> {
    return this.thread.call('census', { root: this.types.root, readOnly }, OPTIONS);
  }

  metrics(files: string[], revision?: string): Promise<Map<string, FileMetrics>> {
    return this.thread.call('metrics', { root: this.types.root, revision, files }, OPTIONS);
  }

  /** Each file's content id, and the commit. `readTexts` gives the texts. */
  snapshot(revision?: string): Promise<Snapshot> {
    return this.thread.call('snapshot', { root: this.types.root, revision }, OPTIONS);
  }

  /** The overlays that make the disk look like a commit to a compiler. */
  overlaysOf(revision: string): Promise<Edits> {
    return this.thread.call('overlays', { root: this.types.root, revision }, OPTIONS);
  }
}
