import { existsSync, realpathSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import path from 'node:path';
import { isCodeFile, isInPackages, isSameIgnoringCase, relativeTo, withSlashes } from '../../files';
import { Refusal } from '../../refusal';
import { readTextIfPresent } from '../../text';
import type { Syntax } from '../plan/syntax';
import { declaresSideEffects } from './json-files';
import type { ModuleLoading } from '../imports/module-loading';

/** A module, by its absolute path, or for a package by its specifier. */
interface Module {
  id: string;
  isProjectFile: boolean;
  hasEffects?: boolean;
}

const UNREADABLE: ModuleLoading = { specifiers: [], bare: [], hasEffects: true };

/** Follows imports among the files that the tests loaded, and reads each of them once. */
export class LoadedModules {
  private readonly files: string[];
  private readonly loadings = new Map<string, Promise<ModuleLoading>>();
  private readonly targets = new Map<string, Promise<Module[]>>();

  constructor(
    private readonly root: string,
    used: string[],
    private readonly syntax: Syntax,
  ) {
    this.files = used.filter((file) => isCodeFile(file) && !isInPackages(relativeTo(root, file)));
  }

  /** A module with side effects that `file` loads through the `erased` specifiers alone. */
  async effectLostWith(file: string, erased: string[]): Promise<string | undefined> {
    const { specifiers } = await this.loadingOf(file);
    const others = specifiers.filter((specifier) => !erased.includes(specifier));
    const kept = await this.reached(file, others);
    for (const [id, hasEffects] of await this.reached(file, erased))
      if (hasEffects && !kept.has(id)) return path.isAbsolute(id) ? relativeTo(this.root, id) : id;
    return undefined;
  }

  /** For each module that these imports of `file` lead to, whether it has side effects. */
  private async reached(file: string, specifiers: string[]): Promise<Map<string, boolean>> {
    const found = new Map([[file, false]]);
    const pending = specifiers.map((specifier) => ({ from: file, specifier, isBare: false }));
    for (const { from, specifier, isBare } of pending) {
      for (const { id, isProjectFile, hasEffects = false } of await this.targetsOf(from, specifier)) {
        if (!isProjectFile) found.set(id, hasEffects || isBare || found.get(id) === true);
        if (found.has(id)) continue;
        const loading = await this.loadingOf(id);
        found.set(id, loading.hasEffects);
        for (const next of loading.specifiers)
          pending.push({ from: id, specifier: next, isBare: loading.bare.includes(next) });
      }
    }
    return found;
  }

  private loadingOf(file: string): Promise<ModuleLoading> {
    const loading =
      this.loadings.get(file) ??
      readTextIfPresent(file)
        .then((text) =>
          text === undefined
            ? UNREADABLE
            : this.syntax('moduleLoading', { file: relativeTo(this.root, file), text }),
        )
        .catch((error: unknown) => (error instanceof Refusal ? UNREADABLE : Promise.reject(error)));
    this.loadings.set(file, loading);
    return loading;
  }

  private targetsOf(from: string, specifier: string): Promise<Module[]> {
    const folder = path.dirname(from);
    const key = `${folder}\0${specifier}`;
    const targets = this.targets.get(key) ?? this.resolve(folder, specifier);
    this.targets.set(key, targets);
    return targets;
  }

  /** Only the runner knows its aliases, so a name stands for every loaded file that it could mean. */
  private async resolve(folder: string, specifier: string): Promise<Module[]> {
    if (isBuiltin(specifier) || /\.(?:json|css|s[ac]ss|less|svg|png|jpe?g)$|\?/.test(specifier)) return [];
    const filesWhere = (isMeant: (file: string) => boolean): Module[] =>
      this.files.filter(isMeant).map((id) => ({ id, isProjectFile: true }));
    if (/^\.\.?(?:\/|$)/.test(specifier)) {
      // A module that no test loaded is mocked, and so has no side effect to lose.
      const stem = stemOf(path.resolve(folder, specifier));
      const exact = filesWhere((file) => stemOf(file) === stem);
      return exact.length > 0 ? exact : filesWhere((file) => isSameIgnoringCase(stemOf(file), stem));
    }
    const installed = packageFolder(folder, specifier);
    if (installed === undefined) {
      const tail = `/${stemOf(specifier.replace(/^(?:[@~#$][^/]*\/|[@~#$])/, ''))}`;
      const meant = filesWhere((file) => stemOf(file).endsWith(tail));
      return meant.length > 0 ? meant : [{ id: specifier, isProjectFile: false, hasEffects: true }];
    }
    const linked = filesWhere((file) => file.startsWith(installed + path.sep));
    if (linked.length > 0) return linked;
    return [{ id: specifier, isProjectFile: false, hasEffects: await declaresSideEffects(installed) }];
  }
}

function stemOf(file: string): string {
  return withSlashes(file)
    .replace(/\.(?:[cm]?[jt]s|[jt]sx)$/, '')
    .replace(/\/index$/, '');
}

function packageFolder(from: string, specifier: string): string | undefined {
  const name = /^(?:@[^/]+\/)?[^/]*/.exec(specifier)?.[0] ?? specifier;
  const folder = path.join(from, 'node_modules', name);
  if (existsSync(path.join(folder, 'package.json'))) return realpathSync.native(folder);
  return from === path.dirname(from) ? undefined : packageFolder(path.dirname(from), specifier);
}
