import fs from 'node:fs';
import { intercept } from '../../core/intercept';
import { isCalledByProject } from '../callers';
import { isWithin, toPath, toRealPath } from '../paths';
import { lstatIfPresent } from '../real-fs';
import { aimOf, CHANGES } from './fs-changes';
import type { GuardedRun } from './guarded-run';

/** Has the current run check each change through `node:fs` before it is made. */
export function guardWrites(current: () => GuardedRun): void {
  for (const [name, changesOf] of Object.entries(CHANGES)) {
    /** Throws if the write is blocked. False if it is to be skipped silently. */
    const shouldWrite = (args: unknown[], maySkip = name !== 'open'): boolean => {
      const run = current();
      const changes = changesOf(args);
      if (run.isSealed && changes.length === 0) run.attempt(aimOf(name, args));
      for (const [file, extent] of changes) {
        // Runners rewrite a snapshot file that holds an obsolete entry, even when told to update nothing.
        if (maySkip && file.endsWith('.snap') && isWithin(run.settings.root, file) && !isCalledByProject())
          return false;
        if (name === 'rename' && extent === 'tree') blockInSandbox(run, file);
        run.write(file, extent);
      }
      return true;
    };
    intercept(fs, `${name}Sync`, (proceed, args) => (shouldWrite(args) ? proceed() : undefined));
    intercept(fs, name, (proceed, args) => (shouldWrite(args, false) ? proceed() : undefined));
    intercept(fs.promises, name, async (proceed, args) => (shouldWrite(args) ? proceed() : undefined));
  }

  const adopt = (made: unknown): unknown => {
    const folder = toPath(Reflect.get(Object(made), 'path') ?? made);
    if (folder) current().madePrivate(toRealPath(folder));
    return made;
  };
  for (const name of ['mkdtemp', 'mkdtempDisposable']) {
    intercept(fs, `${name}Sync`, (proceed) => adopt(proceed()));
    intercept(fs.promises, name, async (proceed) => adopt(await proceed()));
  }
  intercept(fs, 'mkdtemp', (proceed, args) => {
    const callback = args.at(-1);
    if (typeof callback !== 'function') return proceed();
    return proceed([...args.slice(0, -1), (error: unknown, made: unknown) => callback(error, adopt(made))]);
  });
}

/** An overlay cannot rename a folder of the disk below it, and the tests might take that for the mutant's fault. */
function blockInSandbox(run: GuardedRun, folder: string): void {
  const { disposable, startedAt } = run.settings;
  if (disposable && (lstatIfPresent(folder)?.birthtimeMs ?? Infinity) < startedAt)
    run.block({ kind: 'write', subject: folder });
}
