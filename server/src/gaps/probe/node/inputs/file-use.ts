import { intercept } from '../../core/intercept';
import { ScopedFlag } from '../../core/scoped-flag';
import { interceptReads } from '../file-reads';
import { paths } from '../paths';
import { isInPackage } from './input-names';
import { watchLists, watchLookups, type OnUse } from './path-use';
import { threadInputs } from './thread-inputs';

/**
 * Notes the paths that this thread reads, looks for or lists, and in a run also its other inputs. A listed folder ends
 * in a separator. Files of packages go to the suite's input log, as a test worker reads them only once.
 */
export class FileUse {
  private readonly inputs = threadInputs();
  private used = new Set<string>();
  private usedByRunner = new Set<string>();
  /** On while the runner compiles. A compiler reads its config once, whichever test it then compiles for. */
  readonly byRunner = new ScopedFlag();
  readonly ignored = new ScopedFlag();

  constructor({ lookups = true } = {}) {
    interceptReads((file) => {
      this.add(file);
      return undefined;
    });
    if (lookups) watchLookups(this.onUse);
    this.inputs?.runnerHasLoaded();
  }

  watchLists(): void {
    watchLists(this.onUse);
  }

  beginRun(): void {
    this.inputs?.beginRun();
  }

  endRun(): void {
    for (const input of this.inputs?.endRun() ?? []) this.used.add(input);
  }

  add(file: string): void {
    if (this.ignored.isOn) return;
    if (isInPackage(file)) this.inputs?.share(file);
    else (this.byRunner.isOn ? this.usedByRunner : this.used).add(file);
  }

  take(): { used: string[]; usedByRunner: string[] } {
    const taken = { used: [...this.used], usedByRunner: [...this.usedByRunner] };
    this.used = new Set();
    this.usedByRunner = new Set();
    return taken;
  }

  private readonly onUse: OnUse = (inputs) => {
    // A runner lists and searches far more than what it compiles depends on.
    if (!this.byRunner.isOn && !this.ignored.isOn) for (const input of inputs()) this.add(input);
  };

  /** For a runner that resolves imports itself, with a method that takes a specifier and its origin, and returns nothing on failure. */
  watchResolver(owner: object, name: string, folderOf: (from: unknown) => unknown): void {
    intercept(owner, name, (proceed, [specifier, from]) => {
      const check = (found: unknown): unknown => {
        const folder = found ? undefined : folderOf(from);
        if (typeof folder === 'string' && paths.isAbsolute(folder))
          this.inputs?.importFailed(String(specifier), folder);
        return found;
      };
      const result = proceed();
      return result instanceof Promise ? result.then(check) : check(result);
    });
  }
}
