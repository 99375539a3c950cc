import { parseSource, type ParsedSource } from '../../syntax';
import { applyEdits, type Edit } from '../../text';
import type { Mutant } from '../model';
import type { Substitution } from '../mutants/authored';
import { insertAt } from '../mutants/change';
import type { Mutation } from '../mutants/find';
import { SWITCH, type ProbeNumbers } from '../probe/core/protocol';
import { leftAsWritten, placeMarker, type Restraint } from './left-as-written';
import { withLoadMarker } from './load-marker';
import { withLoopCounters } from './loop-counters';
import { place, placeSubstitution, type Wrapper } from './placers';
import { Probes } from './probes';
import { impliedSemicolons } from './semicolons';

interface Instrumented {
  /** The file with every placed mutant in it, each behind its switch. */
  text: string;
  /** The reason why a mutant is not in `text`, by mutant id. */
  unplaced: Map<string, string>;
  /** By mutant id. */
  probes: Map<string, ProbeNumbers>;
  /** The ids of the mutants whose switch is only a marker. */
  marked: Set<string>;
}

export type Placeable = Mutation | { mutant: Mutant; substitution: Substitution };

/** Compilers recurse into each switch, and each holds a copy of its expression. */
const MAX_NESTING = 100;

/** The switch of `mutations[i]` has the number `firstSwitch + i`. */
export function instrument(
  source: ParsedSource,
  mutations: Placeable[],
  firstSwitch: number,
  restraint?: Restraint,
): Instrumented {
  const isLeft = leftAsWritten(source, restraint);
  const marked = new Set<string>();
  const isMarked = ({ mutation }: Switch): boolean => marked.has(mutation.mutant.id);
  const unplaced = new Map<string, string>();
  const semicolons = impliedSemicolons(source, source.program);
  const render = (switches: Switch[]): Pick<Instrumented, 'text' | 'probes'> => {
    const probes = new Probes(source);
    const numbers = new Map<string, ProbeNumbers>();
    for (const { mutation, number } of switches.filter((one) => !isMarked(one))) {
      const placed = 'path' in mutation ? mutation : mutation.substitution;
      const result = mutation.mutant.symbol ? probes.addResults(placed, number) : undefined;
      numbers.set(mutation.mutant.id, { probe: probes.add(placed, number), resultProbe: result });
    }
    const own = switches.filter((one) => !isMarked(one)).map(({ wrapper }) => wrapper);
    // Among wrappers with the same span, an earlier one encloses a later one, and a statement encloses its expression.
    const wrappers = [
      ...switches.filter(isMarked).map(({ wrapper }) => wrapper),
      ...own.filter(isBlock),
      ...probes.outer,
      ...own.filter((wrapper) => !isBlock(wrapper)),
      ...probes.inner,
    ];
    return { text: splice(source.text, wrappers, semicolons), probes: numbers };
  };

  const enclosingEnds: number[] = [];
  const switches = mutations.flatMap((mutation, index): Switch[] => {
    const { id, span } = mutation.mutant;
    const number = firstSwitch + index;
    const isOn = `${SWITCH}(${number})`;
    const { path } = 'path' in mutation ? mutation : mutation.substitution;
    if (isLeft(path)) {
      marked.add(id);
      return [{ mutation, number, wrapper: placeMarker(path, isOn) }];
    }
    while ((enclosingEnds.at(-1) ?? Infinity) <= span.start) enclosingEnds.pop();
    if (enclosingEnds.length >= MAX_NESTING) {
      unplaced.set(id, `Could not be placed: it is inside ${MAX_NESTING} other mutants.`);
      return [];
    }
    enclosingEnds.push(span.end);
    const wrapper =
      'path' in mutation ? place(source, mutation, isOn) : placeSubstitution(mutation.substitution, isOn);
    return [{ mutation, number, wrapper }];
  });

  let lastParsed: ParsedSource | undefined;
  const parses = (text: string): boolean => (lastParsed = parsed(source.file, text)) !== undefined;
  /** Halves the list until the switches that break the file are found. */
  const thoseThatParse = (candidates: Switch[]): Switch[] => {
    if (candidates.length === 0 || parses(render(candidates).text)) return candidates;
    if (candidates.length <= 1) {
      for (const { mutation } of candidates)
        unplaced.set(mutation.mutant.id, 'Could not be placed: its switch does not parse.');
      return [];
    }
    const middle = candidates.length >> 1;
    return [...thoseThatParse(candidates.slice(0, middle)), ...thoseThatParse(candidates.slice(middle))];
  };
  const placed = thoseThatParse(switches);
  if (placed.length === 0)
    return { text: withLoadMarker(source, source.text), unplaced, probes: new Map(), marked };
  const { text, probes } = render(placed);
  const switched = lastParsed?.text === text ? lastParsed : parsed(source.file, text);
  const counted = switched && restraint !== 'all' ? withLoopCounters(switched) : text;
  return { text: withLoadMarker(source, counted), unplaced, probes, marked };
}

interface Switch {
  mutation: Placeable;
  number: number;
  wrapper: Wrapper;
}

/** At one offset: inner wrappers close, the statement ends, then outer wrappers open first. */
function splice(text: string, wrappers: Wrapper[], semicolons: number[]): string {
  const outerFirst = wrappers.toSorted((a, b) => a.start - b.start || b.end - a.end);
  // A brace ends its statement, and a semicolon after that would cut off an `else`.
  const braces = new Set(wrappers.filter(isBlock).map(({ end }) => end));
  const edits: Edit[] = [
    ...outerFirst.toReversed().map(({ end, after }) => insertAt(end, after)),
    ...semicolons.filter((offset) => !braces.has(offset)).map((offset) => insertAt(offset, ';')),
    ...outerFirst.map(({ start, before }) => insertAt(start, before)),
    ...wrappers.flatMap(({ replaces }) => replaces ?? []),
  ];
  return applyEdits(text, edits);
}

function isBlock({ before }: Wrapper): boolean {
  return before.startsWith('{');
}

function parsed(file: string, text: string): ParsedSource | undefined {
  try {
    return parseSource(file, text);
  } catch {
    return undefined;
  }
}
