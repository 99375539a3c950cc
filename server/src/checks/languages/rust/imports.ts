// A specifier is a path from the file's own module, as in `super::cart::Line`, or else `mod a/b` or `path a/b.rs`.
import type { WrittenImport } from '../../tree-sitter/grammar';
import {
  ancestorsOf,
  childIn,
  isComment,
  partsOf,
  textOf,
  type Node,
  type Tree,
} from '../../tree-sitter/tree';

export function importsIn(tree: Tree): WrittenImport[] {
  return tree.nodes.flatMap((node): WrittenImport | WrittenImport[] => {
    const name =
      node.type === 'mod_item' || node.type === 'extern_crate_declaration'
        ? childIn(node, 'name')
        : undefined;
    const argument = node.type === 'use_declaration' ? childIn(node, 'argument') : undefined;
    if (name && node.type !== 'mod_item') return { specifier: wordOf(tree, name), span: name, kind: 'eager' };
    if (name && !childIn(node, 'body')) return moduleImport(node, name, tree);
    if (!argument) return [];
    const inline = inlineModulesAround(node, tree);
    const specifiers = new Set(pathsIn(argument, tree).map((path) => fromFile(path, inline).join('::')));
    return Array.from(specifiers, (specifier) => ({ specifier, span: argument, kind: 'eager' }));
  });
}

/** The attributes of an item are the nodes before it. */
export function attributesOf(item: Node, tree: Tree): string[] {
  const siblings = item.parent?.children ?? [];
  const attributes: string[] = [];
  for (let at = siblings.indexOf(item) - 1, node = siblings[at]; node; node = siblings[--at]) {
    if (node.type === 'attribute_item') attributes.push(textOf(tree, node));
    else if (!isComment(node)) break;
  }
  return attributes;
}

function moduleImport(item: Node, name: Node, tree: Tree): WrittenImport {
  const attributes = [item, ...ancestorsOf(item)].map((one) => attributesOf(one, tree).join(' '));
  const [, path] = /\bpath\s*=\s*"([^"]*)"/.exec(attributes[0] ?? '') ?? [];
  const parts = [...inlineModulesAround(item, tree), path ?? wordOf(tree, name)];
  return {
    specifier: `${path === undefined ? 'mod' : 'path'} ${parts.join('/')}`,
    span: name,
    kind: 'eager',
    // The file may exist only for some builds, or lie in a folder that an outer module names.
    isOptional: /\bcfg/.test(attributes.join()) || /\bpath\b/.test(attributes.slice(1).join()) || undefined,
  };
}

function inlineModulesAround(node: Node, tree: Tree): string[] {
  return ancestorsOf(node)
    .flatMap((one) => (one.type === 'mod_item' ? wordOf(tree, childIn(one, 'name')) : []))
    .toReversed();
}

/** `a::{b, c::*}` has the paths `a::b` and `a::c`. */
function pathsIn(node: Node | undefined, tree: Tree): string[][] {
  if (!node) return [[]];
  if (node.type === 'use_list') return partsOf(node).flatMap((one) => pathsIn(one, tree));
  if (node.type === 'use_wildcard') return pathsIn(partsOf(node)[0], tree);
  if (node.type === 'use_as_clause') return pathsIn(childIn(node, 'path'), tree);
  const rest = childIn(node, 'list') ?? childIn(node, 'name');
  if (!rest) return [[wordOf(tree, node)]];
  const [start = []] = pathsIn(childIn(node, 'path'), tree);
  return pathsIn(rest, tree).map((end) => [
    ...start,
    ...end.filter((word) => word !== 'self' || start.length === 0),
  ]);
}

/** Makes a path in an inline module start at the file. */
function fromFile(path: string[], inline: string[]): string[] {
  const supers = path.findLastIndex((word) => word === 'super') + 1;
  if (inline.length === 0 || (supers === 0 && path[0] !== 'self')) return path;
  if (supers > inline.length) return path.slice(inline.length);
  return ['self', ...inline.slice(0, inline.length - supers), ...path.slice(Math.max(supers, 1))];
}

function wordOf(tree: Tree, node: Node | undefined): string {
  return textOf(tree, node).replace(/^r#/, '');
}
