// Finds the import cycles of a change. One counts only if a single build has all of its imports.
import { getOrAdd } from '../../get-or-add';
import { groupBy } from '../../group-by';
import type { ProjectChange } from '../change/change';
import type { Side } from '../change/side';
import { componentsOf, shortestPath } from './components';
import { edgesFrom, newEdgesOf, type Edge, type NewEdge } from './edges';

export interface Cycle {
  /** The last leads back to where the first starts. */
  edges: [Edge, ...Edge[]];
  introduced: boolean;
}

export async function cyclesOf(change: ProjectChange): Promise<Cycle[]> {
  const { after, listed } = change;
  const added = await newEdgesOf(change);
  const starts = new Set([
    ...added.map(({ from }) => from),
    ...listed.map((path) => after.graph.unitOf(path)),
  ]);
  return groupsThrough(starts, await edgesNear(after, starts)).flatMap((group) =>
    distinct(inEachBuild(change, group, among(group, added), starts)),
  );
}

/** Only the files that the outlines put in a cycle with one of `starts` are parsed for their edges. */
async function edgesNear(side: Side, starts: ReadonlySet<string>): Promise<Edge[]> {
  const { graph } = side;
  const mayLoad = (unit: string): string[] =>
    graph.filesIn(unit).flatMap((file) => graph.dependenciesOf(file).map((target) => graph.unitOf(target)));
  const suspects = componentsOf(starts, mayLoad)
    .filter((members) => members.length > 1 && members.some((unit) => starts.has(unit)))
    .flat()
    .flatMap((unit) => graph.filesIn(unit));
  await side.parse(suspects);
  return suspects.flatMap((file) => edgesFrom(graph, file));
}

/** The edges inside each group of units that all reach each other, and that holds one of `starts`. */
function groupsThrough(starts: ReadonlySet<string>, edges: Edge[]): Edge[][] {
  const leaving = groupBy(edges, ({ from }) => [from]);
  const roots = [...leaving.keys()].filter((unit) => starts.has(unit));
  return componentsOf(roots, (unit) => leaving.get(unit)?.map(({ to }) => to) ?? [])
    .filter((members) => members.length > 1 && members.some((unit) => starts.has(unit)))
    .map((members) => {
      const inside = new Set(members);
      return members.flatMap((unit) => leaving.get(unit) ?? []).filter(({ to }) => inside.has(to));
    });
}

function among(group: Edge[], added: NewEdge[]): NewEdge[] {
  const inside = new Set(group.map(({ from }) => from));
  return added.filter(({ from, to }) => inside.has(from) && inside.has(to));
}

function inEachBuild(change: ProjectChange, all: Edge[], added: NewEdge[], starts: Set<string>): Cycle[] {
  const conditions = [...all.map(({ condition }) => condition), ...added.flatMap(({ earlier }) => earlier)];
  return change.after.graph.buildsOf(all[0]?.path ?? '', [...new Set(conditions)]).flatMap((build) => {
    const isBuilt = ({ condition }: Edge): boolean => build.has(condition);
    const isNew = (edge: NewEdge): boolean => isBuilt(edge) && !edge.earlier.some((one) => build.has(one));
    return groupsThrough(starts, all.filter(isBuilt)).flatMap((group) => {
      const closing = among(group, added.filter(isNew));
      return closing.length > 0 ? cyclesThrough(closing, group, true) : oldCycleIn(group, change);
    });
  });
}

/** The shortest one through the group's first requested file. */
function oldCycleIn(group: Edge[], { scope }: ProjectChange): Cycle[] {
  const [first] = group.flatMap(({ path }) => (scope.isWanted(path) ? path : [])).toSorted();
  const own = group.filter(({ path }) => path === first);
  return cyclesThrough(own, group, false)
    .toSorted((a, b) => a.edges.length - b.edges.length)
    .slice(0, 1);
}

/** The shortest cycle through each of `firsts` that is not in an earlier cycle. */
function cyclesThrough(firsts: Edge[], group: Edge[], introduced: boolean): Cycle[] {
  const leaving = new Map<string, Map<string, Edge>>();
  for (const edge of group)
    getOrAdd(
      getOrAdd(leaving, edge.from, () => new Map()),
      edge.to,
      () => edge,
    );
  const shown = new Set<string>();
  return firsts.flatMap((first): Cycle | [] => {
    if (shown.has(linkOf(first))) return [];
    const units = shortestPath(first.to, first.from, (unit) => [...(leaving.get(unit)?.keys() ?? [])]);
    const rest = units.flatMap((unit, at) => leaving.get(unit)?.get(units[at + 1] ?? '') ?? []);
    for (const edge of [first, ...rest]) shown.add(linkOf(edge));
    return { edges: [first, ...rest], introduced };
  });
}

/** Several builds can have the same cycle. It is new if it is new to one of them. */
function distinct(cycles: Cycle[]): Cycle[] {
  const alike = groupBy(cycles, ({ edges }) => [edges.map(linkOf).toSorted().join('\0')]);
  return [...alike.values()].flatMap((same) => same.find(({ introduced }) => introduced) ?? same.slice(0, 1));
}

function linkOf({ from, to }: Edge): string {
  return `${from}\0${to}`;
}
