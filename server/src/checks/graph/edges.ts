// The imports that can be part of a cycle. They are between units, which in most languages are single files.
import { getOrAdd } from '../../get-or-add';
import { groupBy } from '../../group-by';
import type { Range } from '../../text';
import type { ProjectChange } from '../change/change';
import { languageOf } from '../languages';
import { UNSURE } from '../languages/language';
import type { ModuleGraph } from './module-graph';

export interface Edge {
  /** The file that makes the import. */
  path: string;
  from: string;
  to: string;
  /** Which builds have the import. Empty for all. */
  condition: string;
  /** The first such import in the file. */
  range: Range;
}

export interface NewEdge extends Edge {
  /** The conditions under which these two units were linked before. */
  earlier: string[];
}

/** The file must be parsed. */
export function edgesFrom(graph: ModuleGraph, path: string): Edge[] {
  const from = graph.unitOf(path);
  const edges = new Map<string, Edge>();
  for (const { target, kind, condition, range } of graph.module(path).imports) {
    if (target === undefined || kind !== 'eager') continue;
    const to = graph.unitOf(target);
    if (to !== from || languageOf(path)?.forbidsSelfImport)
      getOrAdd(edges, `${to}\0${condition}`, () => ({ path, from, to, condition, range }));
  }
  return [...edges.values()];
}

/** Those that some build may have lacked. Edges from requested files come first, then edges from edited files. */
export async function newEdgesOf(change: ProjectChange): Promise<NewEdge[]> {
  const { before, after, scope } = change;
  const edges = change.withChangedImports.flatMap((path) => edgesFrom(after.graph, path));
  const known = new Map<string, string[]>();
  const formerUnits = (unit: string): string[] =>
    getOrAdd(known, unit, () => {
      const formers = after.graph.filesIn(unit).flatMap((file) => change.formerOf(file) ?? []);
      const units = new Set(formers.map((file) => before.graph.unitOf(file)));
      // A file that has moved into a group does not bring along the imports of the group that it left.
      const isSameGroup = formers.length > 1 && units.has(unit);
      return isSameGroup || units.size === 0 ? [unit] : [...units];
    });
  const formerFiles = (unit: string): string[] =>
    formerUnits(unit).flatMap((one) => before.graph.filesIn(one));
  const sources = [...new Set(edges.map(({ from }) => from))];
  await before.parse(sources.flatMap(formerFiles));
  const formerEdges = new Map(
    sources.map((unit) => {
      const own = formerFiles(unit).flatMap((file) => edgesFrom(before.graph, file));
      return [unit, groupBy(own, ({ to }) => [to])];
    }),
  );
  const rank = ({ path }: Edge): number =>
    2 * Number(scope.isWanted(path)) + Number(change.hasNewContent(path));
  return edges
    .flatMap((edge) => {
      const same = formerUnits(edge.to).flatMap((unit) => formerEdges.get(edge.from)?.get(unit) ?? []);
      const earlier = same.map(({ condition }) => condition);
      const mayBeSame = (one: string): boolean =>
        one === '' || one === edge.condition || edge.condition.endsWith(UNSURE);
      return earlier.some(mayBeSame) ? [] : { ...edge, earlier };
    })
    .toSorted((a, b) => rank(b) - rank(a) || (a.path < b.path ? -1 : Number(a.path > b.path)));
}
