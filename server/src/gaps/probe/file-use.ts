import fs from 'node:fs';
import { interceptReads } from './file-reads';
import { intercept } from './intercept';
import { paths, toPath } from './paths';

/** What these give depends on their first argument's content, or on whether it is there. */
const LOOKS = ['access', 'copyFile', 'exists', 'lstat', 'open', 'openAsBlob', 'readlink', 'stat'];
const LISTS = ['cp', 'opendir', 'readdir'];

/** Notes the paths outside packages that this thread reads, looks for or lists. A listed folder ends in a separator. */
export class FileUse {
  private used = new Set<string>();
  private usedByRunner = new Set<string>();
  private isRunner = false;

  constructor({ looks = true } = {}) {
    interceptReads((file) => {
      this.add(file);
      return undefined;
    });
    if (looks) this.watch(LOOKS, '');
  }

  watchLists(): void {
    this.watch(LISTS, paths.sep);
  }

  beginRun(): void {}

  endRun(): void {}

  /** For a runner that gives the tests their own `process`, and resolves their imports itself. */
  watchSandbox(_sandbox: typeof globalThis, _resolver: object): void {}

  /** For Vite's plugin container, which resolves imports. */
  watchResolver(_container: object): void {}

  add(file: string): void {
    if (!file.includes(`${paths.sep}node_modules${paths.sep}`))
      (this.isRunner ? this.usedByRunner : this.used).add(file);
  }

  /** A compiler reads its config once, whichever test it then compiles for. */
  byRunner(work: () => unknown): unknown {
    const before = this.isRunner;
    this.isRunner = true;
    try {
      return work();
    } finally {
      this.isRunner = before;
    }
  }

  take(): { used: string[]; usedByRunner: string[] } {
    const taken = { used: [...this.used], usedByRunner: [...this.usedByRunner] };
    this.used = new Set();
    this.usedByRunner = new Set();
    return taken;
  }

  private watch(names: string[], suffix: string): void {
    const functions = names.flatMap((name) => [
      { owner: fs, name },
      { owner: fs, name: `${name}Sync` },
      { owner: fs.promises, name },
    ]);
    for (const { owner, name } of functions) {
      intercept(owner, name, (proceed, [target]) => {
        const file = toPath(target);
        // A runner lists and searches far more than what it compiles depends on.
        if (file !== undefined && !this.isRunner) this.add(file + suffix);
        return proceed();
      });
    }
  }
}
