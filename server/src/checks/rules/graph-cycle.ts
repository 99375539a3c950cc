import type { ProjectChange } from '../change/change';
import { cyclesOf, type Cycle } from '../graph/cycles';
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

function report(change: ProjectChange, { units, path, introduced }: Cycle): ChangeReport<'closed' | 'old'> {
  const { graph } = change.after;
  const [from = '', to = ''] = units;
  const related = units.slice(1, Math.min(MOST_SHOWN, units.length - 1)).flatMap((unit, at) => {
    const next = units[at + 2] ?? '';
    const place = importOf(graph, graph.filesIn(unit), next);
    return place ? { ...place, message: `Imports ${next}.` } : [];
  });
  const shown =
    units.length > MOST_SHOWN + 1
      ? [...units.slice(0, MOST_SHOWN), `${units.length - MOST_SHOWN - 1} more`, from]
      : units;
  return {
    messageId: introduced ? 'closed' : 'old',
    data: { from, to, cycle: shown.join(' → '), help: languageOf(path)?.cycleHelp ?? '' },
    path,
    range: importOf(graph, [path], to)?.range ?? FILE_START,
    code: units
      .slice(1)
      .map((unit) => change.originOf(unit))
      .toSorted()
      .join('\0'),
    introduced,
    related,
  };
}

/** The first place at which one of the files loads the unit. */
function importOf(graph: ModuleGraph, files: string[], unit: string): CodeLocation | undefined {
  return files.flatMap((path) =>
    graph
      .module(path)
      .imports.filter(
        ({ target, kind }) => kind === 'eager' && target !== undefined && graph.unitOf(target) === unit,
      )
      .map(({ range }) => ({ path, range })),
  )[0];
}
