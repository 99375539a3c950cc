import type { Census, CheckRequest, CheckResult, FileMetrics, ModuleImport } from '../checks';
import type { Edits, Snapshot } from '../git';
import { CHECK_TIMEOUT_MS, type CheckThread } from './threads/check-thread';
import type { TypeService } from './type-service/type-service';

export interface CheckOptions extends Omit<CheckRequest, 'cells' | 'subject' | 'typesStamp'> {
  signal?: AbortSignal;
}

type ImportGraph = Map<string, { imports: ModuleImport[]; importers: string[]; problem?: string }>;

const PATIENT = { timeoutMs: CHECK_TIMEOUT_MS };

/**
 * What a change made worse, and what any state of the project holds. Paths are root-relative. A `revision` names a
 * commit, which is read with no checkout; without one, the worktree is meant.
 */
export class CheckService {
  constructor(
    private readonly thread: CheckThread,
    private readonly types: TypeService,
  ) {}

  run({ signal, ...request }: CheckOptions): Promise<CheckResult> {
    return this.thread.run(request, {
      signal,
      // Unsaved texts count only where the view names them.
      askCompiler: (asked) => this.types.checkFiles(asked, { overlays: new Map(), signal }),
    });
  }

  /** Each code file that is not excluded. */
  graph(revision?: string): Promise<ImportGraph> {
    return this.thread.call('graph', { root: this.types.root, revision }, PATIENT);
  }

  census({ readOnly }: { readOnly: boolean }): Promise<Census> {
    return this.thread.call('census', { root: this.types.root, readOnly }, PATIENT);
  }

  /** A file that is not there, or does not parse, is left out. */
  metrics(files: string[], revision?: string): Promise<Map<string, FileMetrics>> {
    return this.thread.call('metrics', { root: this.types.root, revision, files }, PATIENT);
  }

  /** Each file's content id, and the commit. `readTexts` gives the texts. */
  snapshot(revision?: string): Promise<Snapshot> {
    return this.thread.call('snapshot', { root: this.types.root, revision }, PATIENT);
  }

  /** The overlays that make the disk look like a commit to a compiler. */
  overlaysOf(revision: string): Promise<Edits> {
    return this.thread.call('overlays', { root: this.types.root, revision }, PATIENT);
  }
}
