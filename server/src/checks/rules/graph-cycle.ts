import type { ProjectChange } from '../change/change';
import { cyclesOf, type Cycle } from '../graph/cycles';
import type { Edge } from '../graph/edges';
import type { ModuleGraph } from '../graph/module-graph';
import { languageOf } from '../languages';
import { FILE_START, type CodeLocation } from '../model';
import { defineRule, type ChangeReport } from '../rule';

const MOST_SHOWN = 12;

export const graphCycle = defineRule({
  id: 'graph/cycle',
  summary: 'Modules that load each other at run time.',
  messages: {
    closed: { message: 'The new import of {to} in {from} closes a cycle: {cycle}.', help: '{help}' },
    old: { message: 'This import is in a cycle: {cycle}.', help: '{help}' },
  },
  checkChange: async (change) => (await cyclesOf(change)).map((cycle) => report(change, cycle)),
});

function report(change: ProjectChange, { edges, introduced }: Cycle): ChangeReport<'closed' | 'old'> {
  const { graph } = change.after;
  const [{ path, from, to }] = edges;
  const units = [from, ...edges.map((edge) => edge.to)];
  const related = edges
    .slice(1, MOST_SHOWN)
    .map((edge) => ({ ...placeOf(graph, edge), message: `Imports ${edge.to}.` }));
  const shown =
    units.length > MOST_SHOWN + 1
      ? [...units.slice(0, MOST_SHOWN), `${units.length - MOST_SHOWN - 1} more`, from]
      : units;
  return {
    messageId: introduced ? 'closed' : 'old',
    data: { from, to, cycle: shown.join(' → '), help: languageOf(path)?.cycleHelp ?? '' },
    ...placeOf(graph, edges[0]),
    code: units
      .slice(1)
      .map((unit) => change.originOf(unit))
      .toSorted()
      .join('\0'),
    introduced,
    related,
  };
}

/** The first place at which the file loads the unit. */
function placeOf(graph: ModuleGraph, { path, to }: Edge): CodeLocation {
  const first = graph
    .module(path)
    .imports.find(
      ({ target, kind }) => kind === 'eager' && target !== undefined && graph.unitOf(target) === to,
    );
  return { path, range: first?.range ?? FILE_START };
}
