// Follows names through the project's modules, by their syntax alone. The compiler has the last word on a test.
import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Node } from '@babel/types';
import { foldersAbove, isCodeFile } from '../../../files';
import { getOrAdd } from '../../../get-or-add';
import { unlessThrown } from '../../../refusal';
import { isInInstance, parseSource, unwrap, type ParsedSource } from '../../../syntax';
import { decodeText } from '../../../text';
import { importsOf, nameOf, requiredBy, type Import } from './imports';
import { keyName, pathOf } from './names';

export interface Module extends ParsedSource {
  imports: Import[];
}

/** A declaration, or the expression that a name stands for. */
export interface Declared {
  module: Module;
  node: Node;
}

/** An export is a node of this module, or a name in another one. */
type Export = Node | { specifier: string; imported: string };

const ENDINGS = ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs', '.d.ts'];
const MAX_HOPS = 8;

export class Modules {
  private readonly known = new Map<string, Module | undefined>();
  private readonly exported = new Map<Module, { named: Map<string, Export>; stars: string[] }>();

  constructor(private readonly root: string) {}

  /** By its root-relative path. With `text`, that is used in place of the disk. */
  read(file: string, text?: string): Module | undefined {
    if (text === undefined && this.known.has(file)) return this.known.get(file);
    const source = unlessThrown(() =>
      parseSource(file, text ?? decodeText(readFileSync(path.join(this.root, file)))),
    );
    this.known.set(file, source && { ...source, imports: importsOf(source.program) });
    return this.known.get(file);
  }

  /** An alias such as `@/cart` is taken to stand for a folder above the importer, or for its `src`. */
  resolve(importer: string, specifier: string): Module | undefined {
    const aliased = /^(?:[@~#$]\w*|src)\/(.+)/.exec(specifier)?.[1];
    const bases = specifier.startsWith('.')
      ? [path.posix.join(path.posix.dirname(importer), specifier)]
      : (aliased ? [...foldersAbove(importer), '.'] : []).flatMap((folder) =>
          ['.', 'src'].map((below) => path.posix.join(folder, below, aliased ?? '')),
        );
    const file = bases
      .flatMap((base) => {
        const stem = base.replace(/\.[cm]?jsx?$|\/$/, '');
        return [base, ...[stem, `${stem}/index`].flatMap((own) => ENDINGS.map((ending) => own + ending))];
      })
      .map((one) => path.posix.normalize(one))
      .find((one) => isCodeFile(one) && unlessThrown(() => statSync(path.join(this.root, one)).isFile()));
    return file === undefined ? undefined : this.read(file);
  }

  exportNames(module: Module): string[] {
    return [...this.exportsOf(module).named.keys()];
  }

  /** What a name means at the top level of a module. A type and a value can share one. */
  lookUp(module: Module, name: string, wantsType: boolean, hops = 0): Declared | undefined {
    const node = declarationsIn(module, name).find((own) => isOfKind(own, wantsType));
    if (node) return { module, node };
    const imported = module.imports.find(({ local }) => local === name);
    return imported && this.follow(module, imported, wantsType, hops);
  }

  exportOf(module: Module, name: string, wantsType = false, hops = 0): Declared | undefined {
    if (hops > MAX_HOPS) return undefined;
    const { named, stars } = this.exportsOf(module);
    const own = named.get(name === '*' ? 'default' : name);
    if (own && 'specifier' in own) return this.follow(module, own, wantsType, hops);
    if (own)
      return own.type === 'Identifier'
        ? this.lookUp(module, own.name, wantsType, hops + 1)
        : { module, node: own };
    for (const specifier of name === 'default' ? [] : stars) {
      const found = this.follow(module, { specifier, imported: name }, wantsType, hops);
      if (found) return found;
    }
    return undefined;
  }

  private follow(
    module: Module,
    { specifier, imported }: Pick<Import, 'specifier' | 'imported'>,
    wantsType: boolean,
    hops: number,
  ): Declared | undefined {
    const other = this.resolve(module.file, specifier);
    return other && this.exportOf(other, imported, wantsType, hops + 1);
  }

  private exportsOf(module: Module): { named: Map<string, Export>; stars: string[] } {
    return getOrAdd(this.exported, module, () => {
      // A component's default export is compiled, and what its instance exports are props.
      const body = module.program.body.filter(
        (node) =>
          !module.component || (node.type !== 'ExportDefaultDeclaration' && !isInInstance(module, node)),
      );
      return {
        named: new Map(body.flatMap(exportsIn)),
        stars: body.flatMap((node) => (node.type === 'ExportAllDeclaration' ? node.source.value : [])),
      };
    });
  }
}

function declarationsIn({ program }: Module, name: string): Node[] {
  return program.body.flatMap((statement): Node[] => {
    const node = ('declaration' in statement ? statement.declaration : undefined) ?? statement;
    if (node.type === 'VariableDeclaration')
      return node.declarations.filter(
        ({ id, init }) => nameOf(id) === name && requiredBy(init) === undefined,
      );
    return node.type !== 'TSDeclareFunction' && 'id' in node && node.id && nameOf(node.id) === name
      ? [node]
      : [];
  });
}

function isOfKind({ type }: Node, wantsType: boolean): boolean {
  if (type === 'ClassDeclaration' || type === 'TSEnumDeclaration') return true;
  return (type === 'TSInterfaceDeclaration' || type === 'TSTypeAliasDeclaration') === wantsType;
}

function exportsIn(statement: Node): [string, Export][] {
  if (statement.type === 'ExportDefaultDeclaration') return [['default', statement.declaration]];
  if (statement.type === 'TSExportAssignment') return [['default', statement.expression]];
  if (statement.type === 'ExpressionStatement') return commonJsExports(statement.expression);
  if (statement.type !== 'ExportNamedDeclaration') return [];
  const { declaration, specifiers, source } = statement;
  const ids =
    declaration?.type === 'VariableDeclaration'
      ? declaration.declarations.map(({ id }) => id)
      : declaration && 'id' in declaration && declaration.id
        ? [declaration.id]
        : [];
  return [
    ...ids.map((id): [string, Export] => [nameOf(id), id]),
    ...specifiers.flatMap((own): [string, Export][] =>
      own.type === 'ExportSpecifier'
        ? [[nameOf(own.exported), source ? { specifier: source.value, imported: own.local.name } : own.local]]
        : [],
    ),
  ];
}

function commonJsExports(node: Node): [string, Export][] {
  if (node.type !== 'AssignmentExpression') return [];
  const [, whole, name] = /^(module\.)?exports(?:\.(\w+))?$/.exec(pathOf(node.left)?.join('.') ?? '') ?? [];
  const exportOf = (value: Node): Export => {
    const specifier = requiredBy(value);
    return specifier === undefined ? unwrap(value) : { specifier, imported: 'default' };
  };
  if (name !== undefined) return [[name, exportOf(node.right)]];
  if (!whole) return [];
  if (node.right.type !== 'ObjectExpression') return [['default', exportOf(node.right)]];
  return node.right.properties.flatMap((own): [string, Export][] => {
    const key = keyName(own);
    return key === undefined ? [] : [[key, own.type === 'ObjectProperty' ? exportOf(own.value) : own]];
  });
}
