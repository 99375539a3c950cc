import { applyEdits, parseSource, spanOf, walk, type Edit, type ParsedSource } from '../../source';
import { insertAt } from '../mutants/change';
import type { Mutation } from '../mutants/find';
import { SWITCH } from '../probe/protocol';
import { place, type Wrapper } from './placers';
import { impliedSemicolons } from './semicolons';

export interface Instrumented {
  /** The file with every placed mutant in it, each behind its switch. */
  text: string;
  /** For each mutant that is not in it, by id, the reason. */
  unplaced: Map<string, string>;
}

/** Compilers recurse into each switch, and each holds a copy of its expression. */
const MAX_NESTING = 100;

/** The switch of `mutations[i]` has the number `firstSwitch + i`. */
export function instrument(source: ParsedSource, mutations: Mutation[], firstSwitch: number): Instrumented {
  const unplaced = new Map<string, string>();
  const fixed = loopCounters(source);
  // A counter's brace ends its statement, and a semicolon after that would cut off an `else`.
  const braces = new Set(fixed.map(({ end }) => end));
  const semicolons = impliedSemicolons(source, source.program).filter((offset) => !braces.has(offset));
  const render = (switches: Switch[]): string =>
    splice(source.text, [...fixed, ...switches.map(({ wrapper }) => wrapper)], semicolons);

  const enclosingEnds: number[] = [];
  const switches = mutations.flatMap((mutation, index): Switch[] => {
    const { id, span } = mutation.mutant;
    while ((enclosingEnds.at(-1) ?? Infinity) <= span.start) enclosingEnds.pop();
    if (enclosingEnds.length >= MAX_NESTING) {
      unplaced.set(id, `Could not be placed: it is inside ${MAX_NESTING} other mutants.`);
      return [];
    }
    enclosingEnds.push(span.end);
    return [{ id, wrapper: place(source, mutation, `${SWITCH}(${firstSwitch + index})`) }];
  });

  /** Halves the list until the switches that break the file are found. */
  const thoseThatParse = (candidates: Switch[]): Switch[] => {
    if (candidates.length === 0 || parses(source.file, render(candidates))) return candidates;
    if (candidates.length <= 1) {
      for (const { id } of candidates) unplaced.set(id, 'Could not be placed: its switch does not parse.');
      return [];
    }
    const middle = candidates.length >> 1;
    return [...thoseThatParse(candidates.slice(0, middle)), ...thoseThatParse(candidates.slice(middle))];
  };
  const placed = thoseThatParse(switches);
  // Proof that this text is what ran. Without it, a file that some loader took from disk would look unreached.
  const receipt = `\n;${SWITCH}.served(${JSON.stringify(source.file)});\n`;
  return { text: (placed.length > 0 ? render(placed) : source.text) + receipt, unplaced };
}

interface Switch {
  id: string;
  wrapper: Wrapper;
}

const LOOPS = new Set([
  'ForStatement',
  'ForInStatement',
  'ForOfStatement',
  'WhileStatement',
  'DoWhileStatement',
]);

/** Every loop of the file counts its turns, as a mutant anywhere can make it endless. */
function loopCounters(source: ParsedSource): Wrapper[] {
  const counters: Wrapper[] = [];
  walk(source.program, ({ node, parent, key }) => {
    if (key === 'body' && parent && LOOPS.has(parent.node.type)) {
      counters.push({ ...spanOf(node), before: `{${SWITCH}.step();`, after: '}' });
    }
  });
  return counters;
}

/** At one offset: inner wrappers close, the statement ends, then outer wrappers open first. */
function splice(text: string, wrappers: Wrapper[], semicolons: number[]): string {
  const outerFirst = wrappers.toSorted((a, b) => a.start - b.start || b.end - a.end);
  const edits: Edit[] = [
    ...outerFirst.toReversed().map(({ end, after }) => insertAt(end, after)),
    ...semicolons.map((offset) => insertAt(offset, ';')),
    ...outerFirst.map(({ start, before }) => insertAt(start, before)),
  ];
  return applyEdits(text, edits);
}

function parses(file: string, text: string): boolean {
  try {
    parseSource(file, text);
    return true;
  } catch {
    return false;
  }
}
