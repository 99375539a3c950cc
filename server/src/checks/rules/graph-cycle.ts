import type { ProjectChange } from '../change/change';
import { cyclesOf, type Cycle } from '../graph/cycles';
import { languageOf } from '../languages';
import { defineRule, type ChangeReport } from '../rule';

const MOST_SHOWN = 12;

export const graphCycle = defineRule({
  id: 'graph/cycle',
  summary: 'Modules that load each other at run time.',
  messages: {
    closed: { message: 'The new import of {to} in {from} closes a cycle: {cycle}.', help: '{help}' },
    itself: { message: '{from} imports itself.', help: 'Remove the import.' },
    old: { message: 'This import is in a cycle: {cycle}.', help: '{help}' },
  },
  checkChange: async (change) => (await cyclesOf(change)).map((cycle) => report(change, cycle)),
});

function report(
  change: ProjectChange,
  { edges, introduced }: Cycle,
): ChangeReport<'closed' | 'itself' | 'old'> {
  const [{ path, range, from, to }] = edges;
  const units = [from, ...edges.map((edge) => edge.to)];
  const related = edges
    .slice(1, MOST_SHOWN)
    .map((edge) => ({ path: edge.path, range: edge.range, message: `Imports ${edge.to}.` }));
  const shown =
    units.length > MOST_SHOWN + 1
      ? [...units.slice(0, MOST_SHOWN), `${units.length - MOST_SHOWN - 1} more`, from]
      : units;
  return {
    messageId: from === to ? 'itself' : introduced ? 'closed' : 'old',
    data: { from, to, cycle: shown.join(' → '), help: languageOf(path)?.cycleHelp ?? '' },
    path,
    range,
    code: units
      .slice(1)
      .map((unit) => change.originOf(unit))
      .toSorted()
      .join('\0'),
    introduced,
    related,
  };
}
