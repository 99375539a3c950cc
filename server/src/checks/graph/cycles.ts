// Finds the import cycles of a change. They are between units, which in most languages are single files.
import { getOrAdd } from '../../get-or-add';
import type { ProjectChange } from '../change/change';
import type { Side } from '../change/side';
import { componentsOf, shortestPath } from './components';
import type { ModuleGraph } from './module-graph';

export interface Cycle {
  /** It starts and ends at the same unit. */
  units: string[];
  /** The file that makes the first import. */
  path: string;
  introduced: boolean;
}

interface Edge {
  path: string;
  from: string;
  to: string;
}

type Next = (unit: string) => string[];

export async function cyclesOf(change: ProjectChange): Promise<Cycle[]> {
  const { after, scope } = change;
  const added = await newEdgesOf(change);
  const starts = new Set([
    ...added.map(({ from }) => from),
    ...change.listed.map((path) => after.graph.unitOf(path)),
  ]);
  const loads = await loadsNear(after, starts);
  return groupsThrough(starts, loads).flatMap((members): Cycle[] => {
    const inside = new Set(members);
    const next: Next = (unit) => loads(unit).filter((target) => inside.has(target));
    const closing = added.filter(({ from, to }) => inside.has(from) && inside.has(to));
    if (closing.length > 0) return cyclesThrough(closing, next, true);
    const [path] = members
      .flatMap((unit) => after.graph.filesIn(unit))
      .filter((file) => scope.isWanted(file) && unitsLoadedBy(after.graph, file).some((to) => inside.has(to)))
      .toSorted();
    const edges = path === undefined ? [] : edgesFrom(after.graph, path).filter(({ to }) => inside.has(to));
    return cyclesThrough(edges, next, false)
      .toSorted((a, b) => a.units.length - b.units.length)
      .slice(0, 1);
  });
}

/** The groups of units that all reach each other, and that hold one of `starts`. */
function groupsThrough(starts: ReadonlySet<string>, next: Next): string[][] {
  return componentsOf(starts, next).filter(
    (members) => members.length > 1 && members.some((unit) => starts.has(unit)),
  );
}

/** What a unit loads at once. Only the files that the outlines put in a cycle with one of `starts` are parsed for it. */
async function loadsNear(side: Side, starts: ReadonlySet<string>): Promise<Next> {
  const { graph } = side;
  const over = (targetsOf: (file: string) => string[]): Next => {
    const known = new Map<string, string[]>();
    return (unit) =>
      getOrAdd(known, unit, () =>
        [...new Set(graph.filesIn(unit).flatMap(targetsOf))].filter((to) => to !== unit),
      );
  };
  const mayLoad = over((file) => graph.dependenciesOf(file).map((target) => graph.unitOf(target)));
  const suspects = new Set(groupsThrough(starts, mayLoad).flat());
  await side.parse([...suspects].flatMap((unit) => graph.filesIn(unit)));
  const loads = over((file) => unitsLoadedBy(graph, file).filter((to) => suspects.has(to)));
  return (unit) => (suspects.has(unit) ? loads(unit) : []);
}

function unitsLoadedBy(graph: ModuleGraph, file: string): string[] {
  const own = graph.unitOf(file);
  return [...new Set(graph.loadedBy(file).map((target) => graph.unitOf(target)))].filter(
    (unit) => unit !== own,
  );
}

function edgesFrom(graph: ModuleGraph, path: string): Edge[] {
  return unitsLoadedBy(graph, path).map((to) => ({ path, from: graph.unitOf(path), to }));
}

/** Every new cycle has a new edge. Edges from requested files come first, then edges from edited files. */
async function newEdgesOf(change: ProjectChange): Promise<Edge[]> {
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
  const earlier = new Map(
    sources.map((unit) => [
      unit,
      new Set(formerFiles(unit).flatMap((file) => unitsLoadedBy(before.graph, file))),
    ]),
  );
  const rank = ({ path }: Edge): number =>
    2 * Number(scope.isWanted(path)) + Number(change.hasNewContent(path));
  return edges
    .filter(({ from, to }) => !formerUnits(to).some((unit) => earlier.get(from)?.has(unit)))
    .toSorted((a, b) => rank(b) - rank(a) || (a.path < b.path ? -1 : Number(a.path > b.path)));
}

/** The shortest cycle through each edge that is not in an earlier cycle. */
function cyclesThrough(edges: Edge[], next: Next, introduced: boolean): Cycle[] {
  const shown = new Set<string>();
  return edges.flatMap(({ path, from, to }) => {
    if (shown.has(`${from}\0${to}`)) return [];
    const units = [from, ...shortestPath(to, from, next)];
    for (const [at, unit] of units.entries()) shown.add(`${unit}\0${units[at + 1]}`);
    return { units, path, introduced };
  });
}
