// This file is a bundle of its own, so that a project without these languages never reads it.
import { Language, Parser, type Node as NativeNode, type Tree as NativeTree } from 'web-tree-sitter';
import type { Node, Tree } from './tree';

/** Recovering from errors can take time that grows much faster than the text. */
const MOST_MS = 20_000;

let ready: Promise<void> | undefined;

/** The function gives undefined for a text that takes too long. */
export async function loadParser(wasm: string): Promise<(text: string) => Tree | undefined> {
  await (ready ??= Parser.init({
    locateFile: () => require.resolve('web-tree-sitter/web-tree-sitter.wasm'),
  }));
  const parser = new Parser().setLanguage(await Language.load(wasm));
  return (text) => {
    const deadline = performance.now() + MOST_MS;
    parser.reset();
    const tree = parser.parse(text, null, { progressCallback: () => performance.now() > deadline });
    try {
      return tree ? copyOf(tree, text) : undefined;
    } finally {
      tree?.delete();
    }
  };
}

function copyOf(tree: NativeTree, text: string): Tree {
  const { rootNode, language } = tree;
  const copy: Tree = { text, nodes: [], damaged: [] };
  const kinds = new Map<number, Pick<Node, 'type' | 'isNamed'>>();
  const { hasError } = rootNode;
  const cursor = tree.walk();
  let parent: Node | undefined;
  do {
    const id = cursor.nodeTypeId;
    const kind = kinds.get(id) ?? { type: cursor.nodeType, isNamed: cursor.nodeIsNamed };
    kinds.set(id, kind);
    const node: Node = {
      type: kind.type,
      isNamed: kind.isNamed,
      field: language.fieldNameForId(cursor.currentFieldId) ?? undefined,
      start: cursor.startIndex,
      end: cursor.endIndex,
      parent,
      children: [],
    };
    parent?.children.push(node);
    copy.nodes.push(node);
    if (hasError && (node.type === 'ERROR' || cursor.nodeIsMissing)) copy.damaged.push(node);
    if (node.isNamed && cursor.gotoFirstChild()) parent = node;
    else while (parent && !cursor.gotoNextSibling() && cursor.gotoParent()) parent = parent.parent;
  } while (parent);
  cursor.delete();
  if (!hasError) return copy;
  const firstError = firstErrorIn(rootNode);
  copy.damaged.push({ start: firstError.offset, end: firstError.offset });
  return { ...copy, firstError };
}

function firstErrorIn(root: NativeNode): NonNullable<Tree['firstError']> {
  let node = root;
  for (
    let inner: NativeNode | undefined = root;
    inner;
    inner = inner.children.find(({ hasError }) => hasError)
  )
    node = inner;
  if (node.isMissing) return { offset: node.startIndex, missing: node.isNamed ? undefined : node.type };
  // A missing line break has no node.
  if (!node.isError) return { offset: node.endIndex };
  // An error that could not be repaired also holds the whole statements before it.
  const loose = node.children.findLast(
    (child) => child.isNamed && child.childCount > 0 && child.endPosition.row < node.endPosition.row,
  );
  return { offset: (loose?.nextSibling ?? node).startIndex };
}
