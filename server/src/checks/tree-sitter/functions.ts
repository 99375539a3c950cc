import type { Lines } from '../../text';
import type { FunctionLabel, MeasuredFunction } from '../file/code';
import type { Grammar } from './grammar';
import { ancestorsOf, childIn, textOf, type Node, type Tree } from './tree';

export interface TreeFunction extends MeasuredFunction {
  node: Node;
  body: Node;
  /** The function that holds it, and that no other holds. It may be itself. */
  outermost: TreeFunction;
  name(): string;
}

/** The branches of a nested function do not count for the outer one. */
export function measureFunctions(tree: Tree, grammar: Grammar, lines: Lines): TreeFunction[] {
  const functions: TreeFunction[] = [];
  const linesIn = ({ start, end }: Node): number =>
    lines.positionAt(end).line - lines.positionAt(start).line + 1;
  /** The functions and blocks around the present node. */
  const open: { end: number; owner: TreeFunction; depth: number }[] = [];
  for (const node of tree.nodes) {
    while ((open.at(-1)?.end ?? Infinity) <= node.start) open.pop();
    const around = open.at(-1);
    const body = node.isNamed && grammar.functions.has(node.type) ? childIn(node, 'body') : undefined;
    if (body) {
      const owner: TreeFunction = {
        node,
        body,
        get outermost() {
          return around?.owner.outermost ?? owner;
        },
        span: { start: node.start, end: node.end },
        lines: linesIn(node),
        parameters: grammar.parametersOf(node, tree),
        nesting: 0,
        cyclomatic: 1,
        isSuite: () => grammar.isSuite?.(node, tree) ?? false,
        name: () => nameOf(node, tree, grammar),
        label: () => labelOf(owner, tree),
      };
      functions.push(owner);
      open.push({ end: node.end, owner, depth: 0 });
    } else if (around) {
      const { owner, depth } = around;
      if (grammar.isBranch(node, tree)) owner.cyclomatic++;
      if (grammar.isDocumentation?.(node)) owner.lines -= linesIn(node);
      if (!grammar.isBlock(node)) continue;
      owner.nesting = Math.max(owner.nesting, depth + 1);
      open.push({ end: node.end, owner, depth: depth + 1 });
    }
  }
  return functions;
}

/** Such as `Cart.total`. An anonymous function has the name of what holds it. */
function nameOf(fn: Node, tree: Tree, grammar: Grammar): string {
  const names = [fn, ...ancestorsOf(fn)].flatMap((node) => [
    grammar.functions.has(node.type) ? textOf(tree, childIn(node, 'name')) : undefined,
    grammar.scopeOf(node, tree),
  ]);
  return names.filter(Boolean).toReversed().join('.');
}

function labelOf(fn: TreeFunction, tree: Tree): FunctionLabel {
  const { node, body, outermost } = fn;
  const own = childIn(node, 'name');
  if (own) return { name: fn.name(), code: outermost === fn ? '' : textOf(tree, own), focus: own };
  const [head = ''] = tree.text.slice(node.start, body.start).trimEnd().split('\n', 1);
  const focus = { start: node.start, end: node.start + head.length };
  if (outermost === fn) return { name: fn.name() || head, code: '', focus };
  return { name: `${fn.name()} › ${head.replace(/\(.*/, '')}`, code: 'anonymous', focus };
}
