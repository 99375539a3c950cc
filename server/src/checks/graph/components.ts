type Next = (node: string) => readonly string[];

interface Visit {
  node: string;
  order: number;
  lowest: number;
  toVisit: Iterator<string>;
  isOpen: boolean;
}

/**
 * The strongly connected components that `starts` reach, by Tarjan's algorithm, each after those that it reaches. It
 * does not recurse, as a chain of imports can be as long as the project.
 */
export function componentsOf(starts: Iterable<string>, next: Next): string[][] {
  const visits = new Map<string, Visit>();
  const [components, open, trail]: [string[][], Visit[], Visit[]] = [[], [], []];
  const enter = (node: string): void => {
    const visit = {
      node,
      order: visits.size,
      lowest: visits.size,
      toVisit: next(node).values(),
      isOpen: true,
    };
    visits.set(node, visit);
    open.push(visit);
    trail.push(visit);
  };
  const leave = (visit: Visit): void => {
    trail.pop();
    const caller = trail.at(-1);
    if (caller) caller.lowest = Math.min(caller.lowest, visit.lowest);
    if (visit.lowest !== visit.order) return;
    const members = open.splice(open.lastIndexOf(visit));
    for (const member of members) member.isOpen = false;
    components.push(members.map(({ node }) => node));
  };
  for (const start of starts) {
    if (!visits.has(start)) enter(start);
    for (let visit = trail.at(-1); visit; visit = trail.at(-1)) {
      const step = visit.toVisit.next();
      const known = step.done ? undefined : visits.get(step.value);
      if (step.done) leave(visit);
      else if (!known) enter(step.value);
      else if (known.isOpen) visit.lowest = Math.min(visit.lowest, known.order);
    }
  }
  return components;
}

/** The path includes both ends, and is empty if there is none. */
export function shortestPath(from: string, to: string, next: Next): string[] {
  const cameFrom = new Map<string, string | undefined>([[from, undefined]]);
  for (const node of cameFrom.keys()) {
    if (cameFrom.has(to)) break;
    for (const reached of next(node)) if (!cameFrom.has(reached)) cameFrom.set(reached, node);
  }
  const path: string[] = [];
  for (let at = cameFrom.has(to) ? to : undefined; at !== undefined; at = cameFrom.get(at)) path.push(at);
  return path.toReversed();
}
