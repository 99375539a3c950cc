import { sourcesIn } from '../../core/load-markers';
import type { Recording, WorkerSettings } from '../../core/protocol';
import { paths } from '../paths';
import { ChildWatch } from './child-watch';

/** The project files that one baseline run loads as modules, or uses as they are on disk. */
export class RecordedFiles {
  readonly children: ChildWatch;
  readonly loaded = new Set<string>();
  readonly read = new Set<string>();

  constructor(private readonly settings: WorkerSettings) {
    this.children = new ChildWatch(settings);
  }

  /** `evaluated` has the root-relative files whose instrumented text has run. */
  finish(
    native: { loaded: string[]; read: string[] },
    evaluated: Set<string>,
  ): Pick<Recording, 'loaded' | 'readFromDisk' | 'written'> {
    const { root, served } = this.settings;
    const instrumented = new Set([...evaluated].map((file) => paths.join(root, file)));
    // Instrumented text also runs as a part of build output.
    const loaded = [...new Set([...this.loaded, ...native.loaded, ...instrumented])];
    const hasRun = (file: string): boolean =>
      instrumented.has(file) || sourcesIn(served[file] ?? '').some((source) => evaluated.has(source));
    const unserved = loaded.filter((file) => file in served && !hasRun(file));
    const read = [...unserved, ...this.read, ...native.read, ...this.children.takeReads()];
    return { loaded, readFromDisk: [...new Set(read)], written: [] };
  }
}
