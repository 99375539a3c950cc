import { callableAt, outline, spanOf, walk, type ParsedSource, type Path } from '../../syntax';
import { applyEdits, digest, type Span } from '../../text';
import type { Mutant } from '../model';
import type { CodeChange, Probe } from './change';
import { macrosIn } from './components/macros';
import { padReplacement } from './pad-replacement';
import { hoistedIn } from './hoisted';
import { isNeverMutated } from './never-mutated';
import { OPERATORS } from './operators';

/** A mutant, with what is needed to put it behind a switch. */
export interface Mutation extends Omit<CodeChange, 'label' | 'span'> {
  mutant: Mutant;
  path: Path;
  probe?: Probe;
}

export function findMutants(source: ParsedSource): Mutant[] {
  return findMutations(source).map(({ mutant }) => mutant);
}

/** In source order, outer before inner. */
export function findMutations(source: ParsedSource): Mutation[] {
  const callables = outline(source);
  const programs = new Set<string>();
  const identical = new Map<string, number>();
  const mutations: Mutation[] = [];
  walk(source.program, (path) => {
    if (isNeverMutated(path, source)) return false;
    if (hoistedIn(source).around.has(path.node) || macrosIn(source).fixed.has(path.node)) return true;
    for (const operator of OPERATORS) {
      for (const { label, span = spanOf(path.node), ...change } of operator.changes(path, source)) {
        const original = source.text.slice(span.start, span.end);
        const changed = applyEdits(source.text, change.edits, span);
        const program = difference(span, original, changed);
        if (changed === original || programs.has(program)) continue;
        programs.add(program);

        const symbol = callableAt(callables, span)?.name ?? '';
        // White space is left out so that reformatting and line ends change no id.
        const texts = [original, changed].map((text) => text.replace(/\s+/g, ''));
        const identity = digest(JSON.stringify([source.file, symbol, operator.name, texts]));
        const order = identical.get(identity) ?? 0;
        identical.set(identity, order + 1);
        const mutant = {
          id: digest(`${identity}:${order}`).slice(0, 12),
          file: source.file,
          symbol,
          operator: operator.name,
          span,
          location: source.lines.rangeOf(span),
          replacement: padReplacement(source, path, span, changed),
          label,
        };
        mutations.push({ ...change, mutant, path, probe: operator.probe });
      }
    }
    return true;
  });
  return mutations.toSorted((a, b) => bySpan(a.mutant, b.mutant));
}

export function bySpan(a: Mutant, b: Mutant): number {
  return a.span.start - b.span.start || b.span.end - a.span.end;
}

/** A key that is equal for changes that produce the same program, such as dropping either `!` of `!!a`. */
function difference(span: Span, original: string, changed: string): string {
  const shortest = Math.min(original.length, changed.length);
  let head = 0;
  while (head < shortest && original[head] === changed[head]) head++;
  let tail = 0;
  while (tail < shortest - head && original.at(-1 - tail) === changed.at(-1 - tail)) tail++;
  return `${span.start + head}:${span.end - tail}:${changed.slice(head, changed.length - tail)}`;
}
