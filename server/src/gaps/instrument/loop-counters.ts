import type { Node } from '@babel/types';
import { boundBy, isFunction, spanOf, unwrap, walk, type ParsedSource, type Path } from '../../syntax';
import { applyEdits } from '../../text';
import { insertAt } from '../mutants/change';
import { isReactiveName } from '../mutants/components/reactive-names';
import { SWITCH } from '../probe/core/protocol';
import { isLoop, modelOf } from './loop-models';
import { stringLiteral } from './string-literal';
import { scopeOf } from '../mutants/scopes';

/** Limits the cost of a model, which is parsed with its file on every run. */
const MAX_MODEL_LENGTH = 50_000;

/**
 * Makes every loop count its iterations, because any mutant can make it endless. When a test runs too long, the loop
 * also reports its model and its variables. `source` already has its switches, so a model includes every mutant in its
 * loop.
 */
export function withLoopCounters(source: ParsedSource): string {
  const loops: Path[] = [];
  const writes: Path[] = [];
  walk(source.program, (path) => {
    if (isLoop(path.node)) loops.push(path);
    if (targetOf(path.node)) writes.push(path);
  });
  const isShared = sharedVariables(loops.length > 0 ? writes : [], source);
  const edits = loops.flatMap((loop) => {
    if (!isLoop(loop.node)) return [];
    const { start, end } = spanOf(loop.node.body);
    return [insertAt(start, `{${counterFor(source, loop, isShared)}`), insertAt(end, '}')];
  });
  return applyEdits(source.text, edits);
}

function counterFor(
  source: ParsedSource,
  loop: Path,
  isShared: (scope: Path, name: string) => boolean,
): string {
  const model = modelOf(loop, isShared);
  const text = stringLiteral(JSON.stringify(model ?? null));
  // A model cannot tell when a reactive variable changes, and to sample one would make the loop depend on it.
  const isReactive = model?.sampled.some((name) => isReactiveName(source, name));
  if (!model || isReactive || text.length > MAX_MODEL_LENGTH) return `${SWITCH}.step();`;
  // A closure would move the variables to the heap. The `try` is for a variable that is not initialised yet.
  return `if (${SWITCH}.step()) try {${SWITCH}.sample(${text}, [${model.sampled.join()}])} catch {}`;
}

/** Finds the variables that are assigned outside the function that declares them. */
function sharedVariables(writes: Path[], { program }: ParsedSource): (scope: Path, name: string) => boolean {
  const shared = new Map<Node, Set<string>>();
  const add = (scope: Node, name: string): unknown =>
    shared.set(scope, (shared.get(scope) ?? new Set()).add(name));
  for (const write of writes) {
    for (const { name } of boundBy(targetOf(write.node))) {
      const scope = scopeOf(write, name);
      if (scope && functionAround(scope) !== functionAround(write)) add(scope.node, name);
    }
  }
  for (const statement of program.body) {
    if (statement.type === 'ImportDeclaration')
      for (const { local } of statement.specifiers) add(program, local.name);
  }
  return (scope, name) => shared.get(scope.node)?.has(name) ?? false;
}

function targetOf(node: Node): Node | null {
  if (node.type === 'UpdateExpression') return unwrap(node.argument);
  const assigns =
    node.type === 'AssignmentExpression' || node.type === 'ForOfStatement' || node.type === 'ForInStatement';
  return assigns ? unwrap(node.left) : null;
}

function functionAround(path: Path): Node | undefined {
  for (let at: Path | undefined = path; at; at = at.parent)
    if (isFunction(at.node) || at.node.type === 'ClassBody') return at.node;
  return undefined;
}
