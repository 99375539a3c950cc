import { Modules } from './modules';

/** The project's files that declare what a text imports, behind any index that hands it on. */
export function filesImportedBy({
  root,
  file,
  text,
}: {
  root: string;
  file: string;
  text: string;
}): string[] {
  const modules = new Modules(root);
  const files = (modules.read(file, text)?.imports ?? []).flatMap(({ specifier, imported, isType }) => {
    const module = isType ? undefined : modules.resolve(file, specifier);
    return module ? (modules.exportOf(module, imported)?.module ?? module).file : [];
  });
  return [...new Set(files)];
}
