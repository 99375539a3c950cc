import { Lines, type Span } from '../../text';
import type { Enums, Node, SourceFile } from '../compilers/checker';
import type { FileRange } from '../model';

export function spanOfNode(node: Node): Span {
  return { start: node.getStart(), end: node.end };
}

/** The range of the declaration's name, if it has one. */
export function rangeOfDeclaration(declaration: Node): FileRange {
  const { fileName, text } = declaration.getSourceFile();
  return { file: fileName, range: new Lines(text).rangeOf(spanOfNode(declaration.name ?? declaration)) };
}

function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  node.forEachChild((child) => void children.push(child));
  return children;
}

/** Parents come before their children. Returning `false` passes over a node's children. */
export function visitNodes(root: Node, visit: (node: Node) => boolean | void): void {
  const pending = [root];
  const children: Node[] = [];
  const collect = (child: Node): void => void children.push(child);
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (visit(node) !== false) node.forEachChild(collect);
    for (let child = children.pop(); child; child = children.pop()) pending.push(child);
  }
}

/** The nodes of a file that are not part of a type or an import, parents first. */
export function runTimeNodes(Syntax: Enums['Syntax'], source: SourceFile): Node[] {
  const { FirstTypeNode, LastTypeNode, InterfaceDeclaration, TypeAliasDeclaration, ImportDeclaration } =
    Syntax;
  const nodes: Node[] = [];
  visitNodes(source, (node) => {
    const { kind } = node;
    if (kind >= FirstTypeNode && kind <= LastTypeNode) return false;
    if (kind === InterfaceDeclaration || kind === TypeAliasDeclaration || kind === ImportDeclaration)
      return false;
    nodes.push(node);
    return true;
  });
  return nodes;
}

/** The innermost node that holds the offset, or else ends at it. */
export function nodeAt(source: SourceFile, offset: number): Node {
  for (let node: Node = source; ;) {
    const near = childrenOf(node).filter(
      (child) => child.pos <= offset && offset <= child.end && child.pos < child.end,
    );
    const inner = near.findLast((child) => child.getStart() <= offset);
    if (!inner) return node;
    node = inner;
  }
}
