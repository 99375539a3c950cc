// Runs on the syntax thread.
import type { Node } from '@babel/types';
import type { Declaration, ModuleNames } from '../../query';
import { Refusal } from '../../refusal';
import {
  boundBy,
  isFunction,
  nameNodeOf,
  parseSource,
  qualifiedName,
  spanOf,
  walk,
  type ParsedSource,
} from '../../syntax';

interface SourceText {
  file: string;
  text: string;
}

/** The named declarations outside function bodies, outer before inner. Empty if the text does not parse. */
export function declarationsIn(given: SourceText): Declaration[] {
  const source = parsed(given);
  if (!source) return [];
  const found = new Map<string, Declaration>();
  const add = (name: string, nameNode: Node, node: Node): void => {
    const declaration = found.get(name) ?? {
      name,
      nameAt: source.lines.positionAt(spanOf(nameNode).start),
      ranges: [],
    };
    declaration.ranges.push(source.lines.rangeOf(spanOf(node)));
    found.set(name, declaration);
  };
  walk(source.program, (path) => {
    const { node, parent } = path;
    const nameNode = nameNodeOf(node);
    if (nameNode?.type === 'ObjectPattern' || nameNode?.type === 'ArrayPattern') {
      const prefix = parent ? qualifiedName(source, parent) : '';
      for (const bound of boundBy(nameNode))
        add(prefix ? `${prefix}.${bound.name}` : bound.name, bound, node);
      return false;
    }
    if (node.type === 'ExportDefaultDeclaration' && !parent?.parent) {
      const { declaration } = node;
      const keyword = { ...node, start: source.text.indexOf('default', spanOf(node).start) };
      add(
        'default',
        declaration.type === 'Identifier' ? declaration : (nameNodeOf(declaration) ?? keyword),
        node,
      );
    } else if (nameNode) {
      const outer = [parent?.parent, parent].find(
        (one) => one?.node.type.startsWith('Export') && !one.parent?.parent,
      );
      const isOwn = outer === parent || node.type === 'VariableDeclarator';
      add(
        qualifiedName(source, path),
        nameNode.type === 'MemberExpression' ? nameNode.property : nameNode,
        (isOwn && outer?.node) || node,
      );
    } else if (
      (node.type === 'ExportSpecifier' || node.type === 'ExportNamespaceSpecifier') &&
      node.exported.type === 'Identifier' &&
      !found.has(node.exported.name)
    ) {
      add(node.exported.name, node.exported, node);
    }
    return (
      !isFunction(node) && node.type !== 'ObjectPattern' && !/^TS(?:Declare|Method|Function)/.test(node.type)
    );
  });
  return [...found.values()];
}

export function namesOf(given: SourceText): ModuleNames {
  const source = parsed(given);
  const names: ModuleNames = { imports: new Map(), exports: [], starExports: [] };
  const whole: string[] = [];
  for (const node of source?.program.body ?? []) {
    const from = 'source' in node ? node.source?.value : undefined;
    if (node.type === 'ExportAllDeclaration') names.starExports.push(node.source.value);
    const specifiers: Node[] = ('specifiers' in node && node.specifiers) || [];
    const taken = specifiers.map(importedName);
    if (from !== undefined && (node.type === 'ExportAllDeclaration' || taken.includes(undefined)))
      whole.push(from);
    if (from !== undefined)
      names.imports.set(from, [
        ...(names.imports.get(from) ?? []),
        ...taken.filter((one) => one !== undefined),
      ]);
    for (const one of specifiers)
      if ('exported' in one)
        names.exports.push([
          nameOf(one.exported),
          nameOf(!from && 'local' in one ? one.local : one.exported),
        ]);
    const declared = 'declaration' in node ? node.declaration : undefined;
    for (const one of declared?.type === 'VariableDeclaration'
      ? declared.declarations
      : declared
        ? [declared]
        : []) {
      const named = nameNodeOf(one) ?? one;
      const locals = named.type.endsWith('Pattern') ? boundBy(named) : [named];
      for (const local of locals.map(nameOf))
        names.exports.push([node.type === 'ExportDefaultDeclaration' ? 'default' : local, local]);
    }
  }
  for (const from of whole) names.imports.delete(from);
  return names;
}

/** Undefined for a specifier that imports the whole module. */
function importedName(specifier: Node): string | undefined {
  if (specifier.type === 'ImportSpecifier') return nameOf(specifier.imported);
  if (specifier.type === 'ExportSpecifier') return nameOf(specifier.local);
  return specifier.type === 'ImportDefaultSpecifier' ? 'default' : undefined;
}

function nameOf(node: Node): string {
  return node.type === 'Identifier' ? node.name : node.type === 'StringLiteral' ? node.value : '';
}

/** Undefined if the text does not parse. */
export function parsed({ file, text }: SourceText): ParsedSource | undefined {
  try {
    return parseSource(file, text, { lenient: true });
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
