// For each realm, jest reads every module again and asks for its date. Installed packages have hundreds of them.
import { statSync } from 'node:fs';
import { intercept } from '../../../probe/core/intercept';
import { Guard } from '../../../probe/node/guard/guard';
import { isInPackage } from '../../../probe/node/inputs/input-names';
import type { FileTexts } from './api';

interface KeptFile {
  text: string;
  /** By how it was compiled. */
  compiled: Map<string, unknown>;
}

/** Keeps the files of installed packages from one run to the next. */
export class PackageFiles {
  private readonly kept = new Map<string, KeptFile>();
  private readonly checked = new Set<string>();

  /** Has the cache of a new realm answer for them, also after `jest.resetModules()` has emptied it. */
  offer(texts: FileTexts): void {
    intercept(texts, 'get', (proceed, [file]) => this.keptOf(String(file))?.text ?? proceed());
  }

  /** What `compile` gives for this file, which jest has just read. `how` names the method and its options. */
  compiled(file: string, text: unknown, how: string, compile: () => unknown): unknown {
    const kept = this.keptOf(file);
    if (kept?.compiled.has(how)) return kept.compiled.get(how);
    const result = compile();
    if (kept) kept.compiled.set(how, result);
    else if (typeof text === 'string' && this.isInstalled(file))
      this.kept.set(file, { text, compiled: new Map() });
    return result;
  }

  /** Call it after each run too. Tests that write a shared path or start a program may have changed a package. */
  dropIfInDoubt(): void {
    if (!Guard.shared().usesSharedResources) return;
    this.kept.clear();
    this.checked.clear();
  }

  private keptOf(file: string): KeptFile | undefined {
    this.dropIfInDoubt();
    return this.kept.get(file);
  }

  /** A package that the tests themselves write can be another in the next run. */
  private isInstalled(file: string): boolean {
    if (!isInPackage(file) || this.checked.has(file)) return false;
    this.checked.add(file);
    return (statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? Infinity) < performance.timeOrigin;
  }
}
