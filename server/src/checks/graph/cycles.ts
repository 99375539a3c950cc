// Finds the import cycles of a change. One counts only if a single build has all of its imports.
import { getOrAdd } from '../../get-or-add';
import { groupBy } from '../../group-by';
import type { ProjectChange } from '../change/change';
import type { Side } from '../change/side';
import { languageOf } from '../languages';
import type { BuildChoice } from '../languages/language';
import { componentsOf, shortestPath } from './components';
import { edgesFrom, newEdgesOf, type Edge, type NewEdge } from './edges';

export interface Cycle {
  /** The last leads back to where the first starts. */
  edges: [Edge, ...Edge[]];
  introduced: boolean;
}

/** Edges, and those among them that may be new. */
interface Group {
  edges: Edge[];
  added: NewEdge[];
}

export async function cyclesOf(change: ProjectChange): Promise<Cycle[]> {
  const { after, listed } = change;
  const added = await newEdgesOf(change);
  const starts = new Set([
    ...added.map(({ from }) => from),
    ...listed.map((path) => after.graph.unitOf(path)),
  ]);
  const mayImportItself = [...change.withChangedImports, ...listed].filter(
    (path) => languageOf(path)?.forbidsSelfImport,
  );
  const files = new Set([...(await filesNearCycles(after, starts)), ...mayImportItself]);
  const edges = [...files].flatMap((file) => edgesFrom(after.graph, file));
  return groupsThrough(starts, { edges, added }).flatMap((group) => cyclesIn(group, starts, change));
}

/** Finds and parses the files that the outlines put in a cycle with one of `starts` and another unit. */
async function filesNearCycles(side: Side, starts: ReadonlySet<string>): Promise<string[]> {
  const { graph } = side;
  const mayLoad = (unit: string): string[] =>
    graph.filesIn(unit).flatMap((file) => graph.dependenciesOf(file).map((target) => graph.unitOf(target)));
  const suspects = componentsOf(starts, mayLoad)
    .filter((members) => members.length > 1 && members.some((unit) => starts.has(unit)))
    .flat()
    .flatMap((unit) => graph.filesIn(unit));
  await side.parse(suspects);
  return suspects;
}

/** The parts whose units all reach each other, and that hold one of `starts`. */
function groupsThrough(starts: ReadonlySet<string>, { edges, added }: Group): Group[] {
  const leaving = groupBy(edges, ({ from }) => [from]);
  const roots = [...leaving.keys()].filter((unit) => starts.has(unit));
  return componentsOf(roots, (unit) => leaving.get(unit)?.map(({ to }) => to) ?? [])
    .filter((members) => members.some((unit) => starts.has(unit)))
    .flatMap((members) => {
      const inside = new Set(members);
      const isInside = ({ from, to }: Edge): boolean => inside.has(from) && inside.has(to);
      const own = members.flatMap((unit) => leaving.get(unit) ?? []).filter(isInside);
      return own.length === 0 ? [] : { edges: own, added: added.filter(isInside) };
    });
}

/** Builds can be very many. Each choice first shrinks the group, and the search ends once no other could add a finding. */
function cyclesIn(whole: Group, starts: ReadonlySet<string>, change: ProjectChange): Cycle[] {
  const cycles: Cycle[] = [];
  const shown = new Set<string>();
  const isShown = (edge: Edge): boolean => shown.has(linkOf(edge));
  const hasFinding = (group: Group): boolean => cycles.some((cycle) => liesIn(cycle, group));
  const search = (group: Group, [choice, ...later]: readonly BuildChoice[]): void => {
    for (const build of choice?.(conditionsIn(group)) ?? []) {
      if (group.added.every(isShown) && hasFinding(group)) return;
      for (const part of groupsThrough(starts, builtBy(build, group))) search(part, later);
    }
    if (choice) return;
    const closing = group.added.filter(({ earlier }) => earlier.length === 0);
    cycles.push(...cyclesThrough(closing, group.edges, true, shown));
    if (!hasFinding(group)) cycles.push(...oldCycleIn(group.edges, change));
  };
  search(whole, change.after.graph.buildChoicesOf(whole.edges[0]?.path ?? ''));
  // What one build already had may be new to another.
  return cycles.filter(({ introduced, edges }) => introduced || !edges.every(isShown));
}

function conditionsIn({ edges, added }: Group): string[] {
  return [
    ...new Set([...edges.map(({ condition }) => condition), ...added.flatMap(({ earlier }) => earlier)]),
  ];
}

function builtBy(build: ReadonlySet<string>, { edges, added }: Group): Group {
  const isBuilt = ({ condition }: Edge): boolean => build.has(condition);
  return {
    edges: edges.filter(isBuilt),
    added: added
      .filter(isBuilt)
      .map((edge) => ({ ...edge, earlier: edge.earlier.filter((one) => build.has(one)) })),
  };
}

function liesIn(cycle: Cycle, { edges }: Group): boolean {
  return cycle.edges.every(({ from, to }) => edges.some((edge) => edge.from === from && edge.to === to));
}

/** The shortest one through the group's first requested file. */
function oldCycleIn(group: Edge[], { scope }: ProjectChange): Cycle[] {
  const [first] = group.flatMap(({ path }) => (scope.isWanted(path) ? path : [])).toSorted();
  const own = group.filter(({ path }) => path === first);
  return cyclesThrough(own, group, false)
    .toSorted((a, b) => a.edges.length - b.edges.length)
    .slice(0, 1);
}

/** The shortest cycle through each of `firsts` that is not in an earlier cycle. It adds to `shown`. */
function cyclesThrough(
  firsts: Edge[],
  group: Edge[],
  introduced: boolean,
  shown = new Set<string>(),
): Cycle[] {
  const leaving = new Map<string, Map<string, Edge>>();
  for (const edge of group)
    getOrAdd(
      getOrAdd(leaving, edge.from, () => new Map()),
      edge.to,
      () => edge,
    );
  return firsts.flatMap((first): Cycle | [] => {
    if (shown.has(linkOf(first))) return [];
    const units = shortestPath(first.to, first.from, (unit) => [...(leaving.get(unit)?.keys() ?? [])]);
    const rest = units.flatMap((unit, at) => leaving.get(unit)?.get(units[at + 1] ?? '') ?? []);
    for (const edge of [first, ...rest]) shown.add(linkOf(edge));
    return { edges: [first, ...rest], introduced };
  });
}

function linkOf({ from, to }: Edge): string {
  return `${from}\0${to}`;
}
