import { posix } from 'node:path';
import { isInPackages, isTestFile } from '../../files';
import type { ForeignBrandCast } from '../../syntax';
import type { Checker, Node, SourceFile, Type, TypeSymbol } from '../compilers/checker';
import type { Program } from '../compilers/compiler';
import type { CompilerFiles } from '../compiler-files';
import type { Brand, BrandDetails } from '../model';
import { getOrAdd } from '../../get-or-add';
import { guessBrand } from './brand-guess';
import { isExported, makersIn, outputOfSchema, type Maker } from './brand-makers';
import { brandShapeOf, carries, isSameBrand, keyOf, printBase, tagsOf, type BrandShape } from './brand-shape';
import { rangeOfDeclaration, spanOfNode, visitNodes } from './nodes';
import { typeDeclarationOf, typeOf } from './symbols';

/** How many of the files that mention a brand's tag are searched for its declaration. */
const MOST_SEARCHED = 20;

/** Finds the brands of one program, with their names, declarations and makers. */
export class Brands {
  private readonly checker: Checker;
  private readonly details = new Map<Type, BrandDetails>();
  private readonly elsewhere = new Map<Type, BrandDetails['makers']>();

  constructor(
    private readonly program: Program,
    private readonly files: CompilerFiles,
  ) {
    this.checker = program.checker;
  }

  /** `named` is the declaration that the type was reached through, if any. */
  of(type: Type, named?: TypeSymbol): BrandDetails | undefined {
    const shape = brandShapeOf(this.checker, type);
    if (!shape) {
      const guess = this.guess(type, named ?? this.checker.aliasOf(type));
      return guess && { ...guess, makers: [] };
    }
    const details = this.describe(shape);
    const elsewhere = getOrAdd(this.elsewhere, shape.type, () => this.makersElsewhere(shape, details));
    return { ...details, makers: distinct([...details.makers, ...elsewhere]) };
  }

  /** The exported types that are brands, and the brands that exported schemas make. */
  exportedBy(source: SourceFile): Brand[] {
    const { checker } = this;
    const module = checker.api.getSymbolAtLocation(source);
    return (module ? checker.api.getExportsOfModule(module) : []).flatMap((exported) => {
      const symbol = checker.targetOf(exported);
      const type = symbol && this.typeNamedBy(symbol);
      const shape = type && brandShapeOf(checker, type);
      const brand = shape ? this.describe(shape) : type && this.guess(type, symbol);
      return brand
        ? { name: brand.name, base: brand.base, heuristic: brand.heuristic, declaration: brand.declaration }
        : [];
    });
  }

  /** The casts that give a value a brand which another module declares. */
  foreignCasts(source: SourceFile, nodes: readonly Node[]): ForeignBrandCast[] {
    const { checker } = this;
    const { AsExpression, TypeAssertionExpression, AnyKeyword, UnknownKeyword } = checker.enums.Syntax;
    const casts = nodes
      .filter(({ kind }) => kind === AsExpression || kind === TypeAssertionExpression)
      .flatMap((cast) => {
        const { type: target, expression: value } = cast;
        if (!target || !value || target.kind === AnyKeyword || target.kind === UnknownKeyword) return [];
        return target.getText() === 'const' ? [] : { cast, target, value };
      });
    const types = checker.typesAt(casts.map(({ target }) => target));
    return casts.flatMap(({ cast, value }, index) => {
      const type = types[index];
      const shape = type && brandShapeOf(checker, type);
      if (!shape || checker.typesAt([value]).some((from) => carries(checker, from, shape))) return [];
      const { name, declaration } = this.describe(shape);
      if (!declaration || declaration.file === source.fileName) return [];
      // Makers in this file are not suggested, as one of them may contain this very cast.
      const makers = this.of(type)?.makers.filter(({ file }) => file !== source.fileName) ?? [];
      return {
        span: spanOfNode(cast),
        brand: name,
        declaredIn: declaration.file,
        makers: makers.map((maker) => maker.name),
      };
    });
  }

  private describe(shape: BrandShape): BrandDetails {
    const known = this.details.get(shape.type);
    if (known) return known;
    const { checker } = this;
    const tags = tagsOf(checker, shape);
    const clues = tags.length > 0 ? tags : shape.phantoms.map(keyOf);
    const declaration = this.declarationOf(shape, clues);
    const homes = new Set([
      ...(declaration ? [declaration.getSourceFile().fileName] : []),
      ...this.filesNaming(tags).quoted,
    ]);
    const isShared = declaration !== undefined && isExported(checker, declaration);
    const makers = [...homes]
      .flatMap((file) => this.declarationsIn(file))
      .flatMap((candidate) => {
        const found = makersIn(checker, candidate, shape);
        return found.length > 0 && isShared && !isExported(checker, candidate) ? [] : found;
      });
    const details = {
      name: declaration?.name?.getText() ?? clues.join(' & '),
      base: printBase(checker, shape),
      heuristic: false,
      declaration: declaration && rangeOfDeclaration(declaration),
      makers: distinct(makers.map(placeMaker)),
    };
    this.details.set(shape.type, details);
    return details;
  }

  /**
   * Many projects keep their types in one file and their functions in others. There, an exported function
   * makes the brand only if it asserts it, as any getter would otherwise count.
   */
  private makersElsewhere(shape: BrandShape, { name, declaration }: Brand): BrandDetails['makers'] {
    if (!declaration) return [];
    const asserts = new RegExp(`\\b(?:as|is)\\s+${name.replaceAll('$', '\\$')}(?![\\w$])`);
    const distance = (file: string): number => posix.relative(declaration.file, file).split('/').length;
    return this.program
      .fileNames()
      .filter(
        (file) =>
          !isInPackages(file) &&
          !isTestFile(posix.basename(file)) &&
          asserts.test(this.files.read(file) ?? ''),
      )
      .toSorted((a, b) => distance(a) - distance(b) || a.localeCompare(b, 'en'))
      .slice(0, MOST_SEARCHED)
      .flatMap((file) => this.declarationsIn(file))
      .filter((candidate) => asserts.test(candidate.getText()) && isExported(this.checker, candidate))
      .flatMap((candidate) => makersIn(this.checker, candidate, shape))
      .map(placeMaker);
  }

  /** An inferred brand, such as zod's, has no alias, so its declaration is searched for by its tag. */
  private declarationOf(shape: BrandShape, clues: string[]): Node | undefined {
    const { checker } = this;
    const own =
      checker.aliasOf(shape.type) ?? (shape.bases.length === 0 ? shape.type.getSymbol() : undefined);
    const declaration = own && typeDeclarationOf(checker, own);
    if (declaration && !declaration.typeParameters) return declaration;

    const { quoted, bare } = this.filesNaming(clues);
    const candidates = [...quoted, ...bare]
      .slice(0, MOST_SEARCHED)
      .flatMap((file) => this.declarationsIn(file));
    const isAlias = (node: Node): boolean => node.kind === checker.enums.Syntax.TypeAliasDeclaration;
    const found = candidates
      .toSorted((a, b) => Number(isAlias(b)) - Number(isAlias(a)))
      .find((candidate) => {
        const symbol = candidate.name && checker.api.getSymbolAtLocation(candidate.name);
        const type = symbol && this.typeNamedBy(symbol);
        const other = type && brandShapeOf(checker, type);
        return other && isSameBrand(other, shape);
      });
    // `Id<User>` is declared by `Id`, but `Brand<string, 'Id'>` not by the helper.
    return (
      found ??
      (own && brandShapeOf(checker, checker.api.getDeclaredTypeOfSymbol(own)) ? declaration : undefined)
    );
  }

  private typeNamedBy(symbol: TypeSymbol): Type | undefined {
    const { checker } = this;
    const { TypeAlias, Interface, Variable } = checker.enums.Symbol;
    if (symbol.flags & (TypeAlias | Interface)) return checker.api.getDeclaredTypeOfSymbol(symbol);
    return symbol.flags & Variable ? outputOfSchema(checker, typeOf(checker, symbol)) : undefined;
  }

  private guess(type: Type, symbol: TypeSymbol | undefined): Brand | undefined {
    const declaration =
      symbol && type.flags & this.checker.enums.Type.Any
        ? typeDeclarationOf(this.checker, symbol)
        : undefined;
    return declaration && guessBrand(this.checker, declaration);
  }

  /** The project's own files that hold one of the words: as a string, or in any other way. */
  private filesNaming(words: string[]): { quoted: string[]; bare: string[] } {
    const found = { quoted: [] as string[], bare: [] as string[] };
    for (const file of words.length > 0 ? this.program.fileNames() : []) {
      const text = isInPackages(file) ? undefined : this.files.read(file);
      const held = words.filter((word) => text?.includes(word));
      const isQuoted = held.some((word) => text?.includes(`'${word}'`) || text?.includes(`"${word}"`));
      if (held.length > 0) found[isQuoted ? 'quoted' : 'bare'].push(file);
    }
    return { quoted: found.quoted.slice(0, MOST_SEARCHED), bare: found.bare };
  }

  /** Those at the top level, and in namespaces. */
  private declarationsIn(file: string): Node[] {
    const { Syntax } = this.checker.enums;
    const containers = [
      Syntax.SourceFile,
      Syntax.VariableStatement,
      Syntax.VariableDeclarationList,
      Syntax.ModuleDeclaration,
      Syntax.ModuleBlock,
    ];
    const source = this.checker.sourceFile(file);
    const declarations: Node[] = [];
    if (!source) return declarations;
    visitNodes(source, (node) => {
      if (containers.includes(node.kind)) return true;
      if (node.name?.kind === Syntax.Identifier) declarations.push(node);
      return false;
    });
    return declarations;
  }
}

function placeMaker({ name, declaration }: Maker): BrandDetails['makers'][number] {
  return { name, ...rangeOfDeclaration(declaration) };
}

/** Each overload is a declaration. */
function distinct(makers: BrandDetails['makers']): BrandDetails['makers'] {
  return makers.filter(
    ({ name, file }, index) =>
      makers.findIndex((other) => other.name === name && other.file === file) === index,
  );
}
