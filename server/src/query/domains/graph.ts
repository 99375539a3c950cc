import type { ProjectState } from '../sources';
import { unlessChecked, unlessCode, type Domain } from './domain';

export const graph: Domain = {
  name: 'graph',
  description: 'who imports whom, resolved as the project does',
  schemas: {
    summary: ['fileCount', 'importCount', 'importerCount'],
    imports: ['importCount', 'imports'],
    importers: ['importerCount', 'importers'],
  },
  unfitFor(ref, fields) {
    if (ref.kind === 'mutant' || ref.kind === 'finding')
      return `A ${ref.kind} is not part of the import graph.`;
    if (ref.kind !== 'symbol') return unlessChecked(ref);
    return fields.every(isOfImports) ? 'Only a file has imports.' : unlessCode(ref);
  },

  /** For a folder, only imports that enter or leave it count. */
  async measure({ kind, checkedFiles: files, declaration }, state, fields) {
    const modules = await state.graph();
    const own = new Set(files.filter((file) => modules.has(file)));
    if (files.length > 0 && own.size === 0) return 'The config leaves it out of the import graph.';
    const problems = [...own].flatMap((file) => modules.get(file)?.problem ?? []);
    const isUnread = own.size > 0 && problems.length === own.size;
    if (isUnread && fields.some(isOfImports)) return `Its imports are not known: ${problems[0]}`;
    const edges = [...modules.keys()].toSorted().flatMap((path) =>
      (modules.get(path)?.imports ?? []).map(({ specifier, range, target = null, kind: how }) => ({
        path,
        line: range.start.line,
        specifier,
        target,
        kind: how,
      })),
    );
    const isOwn = (file: string | null): boolean => file !== null && own.has(file);
    const incoming = edges.filter(({ path, target }) => isOwn(target) && !isOwn(path));
    const importers = declaration ? await reaching(incoming, declaration.name, state) : incoming;
    const imports =
      kind === 'symbol'
        ? undefined
        : edges.filter(({ path, target }) => isOwn(path) && (kind === 'project' || !isOwn(target)));
    return {
      fileCount: own.size,
      imports,
      importCount: imports?.length,
      importers,
      importerCount: importers.length,
    };
  },
};

function isOfImports(field: string): boolean {
  return field === 'imports' || field === 'importCount';
}

/** The imports that name a declaration or its class, or that import its whole module. */
async function reaching<Edge extends { path: string; specifier: string; target: string | null }>(
  edges: Edge[],
  name: string,
  state: ProjectState,
): Promise<Edge[]> {
  const { exports: gives = [] } = edges[0]?.target ? await state.namesOf(edges[0].target) : {};
  const exported = gives
    .filter(([as, local]) => as === name || `${name}.`.startsWith(`${local}.`))
    .map(([as]) => as);
  const reached: Edge[] = [];
  // A module with no export statement, as in CommonJS, may hand out anything.
  for (const edge of exported.length > 0 || gives.length === 0 ? edges : []) {
    const taken = (await state.namesOf(edge.path)).imports.get(edge.specifier);
    if (gives.length === 0 || (taken?.some((one) => exported.includes(one)) ?? true)) reached.push(edge);
  }
  return reached;
}
