// Connects the names in a test file with the exports of the code under test.
import path from 'node:path';
import { callablesIn, type Callable } from '../read/callables';
import type { Import } from '../read/imports';
import type { Module, Modules } from '../read/modules';
import { valuesIn } from '../read/names';
import type { Reference } from './from-exports';

export function isSameCallable(a: Callable | undefined, b: Callable): boolean {
  return a?.file === b.file && a.start === b.start;
}

/** What a name or a member of an import stands for. `new` asks for a constructor. */
export function callableNamed(
  modules: Modules,
  test: Module,
  [root, ...members]: string[],
): Callable | undefined {
  const own = test.imports.find(({ local }) => local === root);
  const module = own && modules.resolve(test.file, own.specifier);
  if (!module) return undefined;
  const find = (name: string, member?: string): Callable | undefined => {
    const declared = modules.exportOf(module, name);
    return declared && callablesIn(modules, declared, name).find((other) => other.path[1] === member);
  };
  // The default import of a CommonJS module is the module itself.
  const asModule = isWhole(own) && members[0] !== undefined ? find(members[0], members[1]) : undefined;
  return asModule ?? (members.length <= 1 ? find(own.imported, members[0]) : undefined);
}

/** Through an import that the file has, if one leads there. `model` shows how the project writes a new one. */
export function referenceTo(
  modules: Modules,
  test: Module,
  model: Module,
  callable: Pick<Callable, 'file' | 'path' | 'localName'>,
): Reference | undefined {
  const [exported = ''] = callable.path;
  const source = modules.read(callable.file);
  const wanted = source && modules.exportOf(source, exported)?.node;
  const offers = ({ specifier }: Import, name: string): boolean => {
    const module = modules.resolve(test.file, specifier);
    return wanted !== undefined && module !== undefined && modules.exportOf(module, name)?.node === wanted;
  };
  const values = test.imports.filter(({ isType }) => !isType);
  const direct = values.find((own) => offers(own, own.imported));
  if (direct) return { names: [direct.local], imports: [] };
  const through = values.find((own) => offers(own, exported));
  if (through?.imported === '*') return { names: [through.local, exported], imports: [] };

  const stem = path.posix
    .basename(callable.file)
    .replace(/\..*/, '')
    .replace(/\W+(\w?)/g, (_, next) => next.toUpperCase());
  const local = exported === 'default' ? callable.localName || stem : exported;
  const isTaken = test.imports.some((own) => own.local === local) || valuesIn(test.program).has(local);
  if (isTaken || !/^[A-Za-z_$][\w$]*$/.test(local)) return undefined;
  const specifier = through?.specifier ?? specifierFor(test.file, callable.file, model);
  return { names: [local], imports: [{ local, imported: exported, specifier }] };
}

function isWhole({ imported }: Import): boolean {
  return imported === '*' || imported === 'default';
}

function specifierFor(importer: string, file: string, model: Module): string {
  const usual = model.imports
    .map(({ specifier }) => specifier)
    .filter((specifier) => specifier.startsWith('.'));
  const relative = relativeSpecifier(importer, file);
  if (usual.some((specifier) => /\.[cm]?tsx?$/.test(specifier))) return relative;
  const needsEnding =
    usual.length > 0 ? usual.some((specifier) => /\.[cm]?jsx?$/.test(specifier)) : /\.[cm]?js$/.test(file);
  return needsEnding || /\.[cm][jt]s$/.test(file)
    ? relative.replace(/\.([cm]?)tsx?$/, '.$1js')
    : relative.replace(/(?:\/index)?\.[jt]sx?$/, '');
}

export function relativeSpecifier(importer: string, file: string): string {
  const relative = path.posix.relative(path.posix.dirname(importer), file);
  return /^\.\.(?:\/|$)/.test(relative) ? relative : `./${relative}`;
}
