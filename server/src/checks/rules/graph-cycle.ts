import type { ProjectChange } from '../change/change';
import { componentsOf, shortestPath } from '../graph/components';
import { defineRule, FILE_START, type ChangeReport } from '../rule';

const help = 'Move what both need to a module of its own, or import only types.';
const MOST_SHOWN = 12;

type Edge = [from: string, to: string];

export const graphCycle = defineRule({
  id: 'graph/cycle',
  summary: 'Modules that load each other at run time.',
  messages: {
    closed: { message: 'The new import of {to} in {from} closes a cycle: {cycle}.', help },
    old: { message: 'This import is in a cycle: {cycle}.', help },
  },
  checkChange(change) {
    const { graph } = change.after;
    const added = newEdgesOf(change);
    const starts = [...added.map(([from]) => from), ...change.listed];
    const cyclicGroups = componentsOf(starts, (path) => graph.dependenciesOf(path, 'eager')).filter(
      ({ length }) => length > 1,
    );
    return cyclicGroups.flatMap((members) => {
      const inside = new Set(members);
      const next = (path: string): string[] =>
        graph.dependenciesOf(path, 'eager').filter((target) => inside.has(target));
      const closing = added.filter((edge) => edge.every((path) => inside.has(path)));
      if (closing.length > 0) return cyclesThrough(closing, next).map((cycle) => report(change, cycle, true));
      const [first = ''] = members.filter(change.scope.isWanted).toSorted();
      const [cycle] = cyclesThrough(
        next(first).map((to) => [first, to]),
        next,
      ).toSorted((a, b) => a.length - b.length);
      return cycle ? report(change, cycle, false) : [];
    });
  },
});

/** Every new cycle has a new edge. Edges from requested files come first, then edges from edited files. */
function newEdgesOf(change: ProjectChange): Edge[] {
  const { before, after, scope } = change;
  const rank = (path: string): number =>
    2 * Number(scope.isWanted(path)) + Number(change.hasNewContent(path));
  const edges = change.withChangedImports.flatMap((from) => {
    const former = change.formerOf(from);
    const earlier = new Set(former === undefined ? [] : before.graph.dependenciesOf(former, 'eager'));
    const targets = after.graph.dependenciesOf(from, 'eager');
    return targets.filter((to) => !earlier.has(change.originOf(to))).map((to): Edge => [from, to]);
  });
  return edges.toSorted(([a], [b]) => rank(b) - rank(a) || (a < b ? -1 : Number(a > b)));
}

/** The shortest cycle through each edge that is not in an earlier cycle. */
function cyclesThrough(edges: Edge[], next: (path: string) => string[]): string[][] {
  const shown = new Set<string>();
  return edges.flatMap(([from, to]) => {
    if (shown.has(`${from}\0${to}`)) return [];
    const cycle = [from, ...shortestPath(to, from, next)];
    for (const [at, path] of cycle.entries()) shown.add(`${path}\0${cycle[at + 1]}`);
    return [cycle];
  });
}

/** A cycle starts and ends at the same file. */
function report(change: ProjectChange, cycle: string[], introduced: boolean): ChangeReport<'closed' | 'old'> {
  const [from = '', to = ''] = cycle;
  const [first, ...others] = cycle
    .slice(0, -1)
    .slice(0, MOST_SHOWN)
    .map((path, at) => {
      const { imports } = change.after.graph.module(path);
      const { range = FILE_START } =
        imports.find(({ target, kind }) => kind === 'eager' && target === cycle[at + 1]) ?? {};
      return { path, range, message: `Imports ${cycle[at + 1]}.` };
    });
  const shown =
    cycle.length > MOST_SHOWN + 1
      ? [...cycle.slice(0, MOST_SHOWN), `${cycle.length - MOST_SHOWN - 1} more`, from]
      : cycle;
  return {
    messageId: introduced ? 'closed' : 'old',
    data: { from, to, cycle: shown.join(' → ') },
    path: from,
    range: first?.range ?? FILE_START,
    code: cycle
      .slice(1)
      .map((path) => change.originOf(path))
      .toSorted()
      .join('\0'),
    introduced,
    related: others,
  };
}
