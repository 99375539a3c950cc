// Decides whether a type is a brand from the checker's resolved type, not from how it is written.
import { isDeclarationFile, isInPackages } from '../../files';
import type { Checker, Type, TypeSymbol } from '../compilers/checker';
import { alternativesOf, isPrivate, presentAlternatives, typeOf, upperBoundOf } from './symbols';

export interface BrandShape {
  /** Without `null` and `undefined`, where that leaves one type. */
  type: Type;
  /** The types that make it nominal. */
  marks: Type[];
  /** The members of the marks, which exist only at compile time. */
  phantoms: TypeSymbol[];
  /** What a value is at run time: a union of intersections. Empty if the marks hold the real members too. */
  bases: Type[][];
}

const BRAND_WORD = /^[_$~ ]+\w*?(?:brand|opaque|nominal|flavou?r|phantom)|^__(?:tag|type|kind)_*$/i;
/** Despite their underscores, these exist at run time: in GraphQL, Mongoose and CommonJS interop. */
const REAL_NAMES = new Set(['__typename', '__t', '__v', '__esModule']);

/** `UserId | undefined` is the brand `UserId`. A union of several brands is none. */
export function brandShapeOf(checker: Checker, type: Type): BrandShape | undefined {
  const present = presentAlternatives(checker, type);
  const shapes: BrandShape[] = [];
  for (const alternative of present) {
    const shape = shapeOfOne(checker, alternative);
    if (!shape || !sameItems(shape.marks, (shapes[0] ?? shape).marks)) return undefined;
    shapes.push(shape);
  }
  const [first] = shapes;
  // A brand on `boolean` or on a union is spread over its members.
  return first && shapes.length > 1 ? { ...first, type, bases: shapes.flatMap(({ bases }) => bases) } : first;
}

export function isSameBrand(a: BrandShape, b: BrandShape): boolean {
  return sameItems(a.marks, b.marks) && sameItems(a.bases.flat(), b.bases.flat());
}

/** Whether a value of this type has, or may have, the brand. */
export function carries(checker: Checker, type: Type, { marks }: BrandShape): boolean {
  return alternativesOf(checker, type)
    .flatMap((alternative) => alternativesOf(checker, upperBoundOf(checker, alternative)))
    .some((alternative) =>
      marks.every((mark) => mark === alternative || checker.membersOf(alternative).includes(mark)),
    );
}

export function printBase(checker: Checker, { type, bases, phantoms }: BrandShape): string {
  const union = bases.map((parts) => checker.print(parts).join(' & ')).join(' | ');
  if (union) return union.replace(/^(?:false \| true|true \| false)$/, 'boolean');
  const real = type.getProperties().filter((property) => !phantoms.includes(property));
  const texts = checker.print(checker.typesOf(real));
  return `{ ${real.map(({ name }, index) => `${name}: ${texts[index]};`).join(' ')} }`;
}

/** The words in the marks: `UserId` for `{ __brand: 'UserId' }` and for `{ [tag]: { UserId: true } }`. */
export function tagsOf(checker: Checker, { phantoms }: BrandShape): string[] {
  return checker
    .typesOf(phantoms)
    .flatMap((type) => presentAlternatives(checker, type))
    .flatMap((type) => {
      const isTable = type.flags & checker.enums.Type.Object && type.getSymbol()?.name === '__type';
      return checker.stringValueOf(type) ?? (isTable ? type.getProperties().map(keyOf) : []);
    });
}

/** A property's name, or the name of the symbol that is its key. */
export function keyOf(property: TypeSymbol): string {
  return symbolKeyOf(property) ?? property.name;
}

function shapeOfOne(checker: Checker, type: Type): BrandShape | undefined {
  const Is = checker.enums.Type;
  if (type.flags & Is.Object) return shapeOfInterface(checker, type);
  if (!(type.flags & Is.Intersection)) return undefined;
  const members = checker.membersOf(type);
  const primitive = members.find(
    ({ flags }) => flags & (Is.StringLike | Is.NumberLike | Is.BigIntLike | Is.BooleanLike | Is.ESSymbolLike),
  );
  // A primitive can hold nothing of its own, so whatever is added to one is phantom.
  const isPhantom = (property: TypeSymbol): boolean =>
    primitive
      ? !checker.api.getPropertyOfType(primitive, property.name) && !isVacuous(checker, property)
      : isPhantomOnObject(checker, property);
  const marks = members.filter((member) => {
    const properties = member.flags & Is.Object ? member.getProperties() : [];
    return properties.length > 0 && properties.every(isPhantom);
  });
  const base = members.filter((member) => !marks.includes(member));
  // `T & { __brand: K }` is a helper that makes brands.
  if (marks.length === 0 || base.every(({ flags }) => flags & Is.TypeParameter)) return undefined;
  return { type, marks, phantoms: marks.flatMap((mark) => mark.getProperties()), bases: [base] };
}

/** `interface Token { readonly [brand]: 'Token'; text: string }` */
function shapeOfInterface(checker: Checker, type: Type): BrandShape | undefined {
  if (checker.isArrayOrTuple(type)) return undefined;
  const properties = type.getProperties();
  // Beside real members, a phantom key must have a brand-like name, or be a symbol with no run-time value.
  const phantoms = properties.filter((property) =>
    symbolKeyOf(property)
      ? BRAND_WORD.test(`_${keyOf(property)}`) || hasAmbientKey(checker, property)
      : BRAND_WORD.test(property.name) && !holdsData(checker, property),
  );
  const isBrand =
    phantoms.length > 0 && phantoms.length < properties.length && !isAugmented(checker, type, phantoms);
  return isBrand ? { type, marks: [type], phantoms, bases: [] } : undefined;
}

/** A member that the project adds to a library's interface, such as `Uint8Array`, is on every value of it. */
function isAugmented(checker: Checker, type: Type, phantoms: TypeSymbol[]): boolean {
  const isFromPackage = (symbol: TypeSymbol | undefined): boolean =>
    symbol !== undefined && checker.declarationsOf(symbol).some(({ path }) => isInPackages(path));
  return isFromPackage(type.getSymbol()) && !phantoms.some(isFromPackage);
}

/** Its key is a `declare const` in a source file. In a declaration file, real symbols look like that too. */
function hasAmbientKey(checker: Checker, property: TypeSymbol): boolean {
  const [declaration] = checker.declarationsOf(property);
  const key = declaration && !isDeclarationFile(declaration.path) && declaration.node()?.name?.expression;
  const symbol = key && checker.api.getSymbolAtLocation(key);
  const target = symbol && checker.targetOf(symbol);
  const variable = target && checker.declarationsOf(target)[0];
  if (!variable || isDeclarationFile(variable.path)) return false;
  return variable.kind === checker.enums.Syntax.VariableDeclaration && !variable.node()?.initializer;
}

function isPhantomOnObject(checker: Checker, property: TypeSymbol): boolean {
  const symbolKey = symbolKeyOf(property);
  if (symbolKey !== undefined) {
    if (symbolKey in Symbol || typeOf(checker, property).getCallSignatures().length > 0) return false;
    return !holdsData(checker, property) || hasAmbientKey(checker, property);
  }
  if (BRAND_WORD.test(property.name)) return !holdsData(checker, property);
  if (isPrivateField(checker, property)) return true;
  if (!property.name.startsWith('__') || REAL_NAMES.has(property.name)) return false;
  const { Never, Void, Undefined, UniqueESSymbol, StringLiteral, BooleanLiteral } = checker.enums.Type;
  const holdsNothing = Never | Void | Undefined | UniqueESSymbol | StringLiteral | BooleanLiteral;
  const alternatives = presentAlternatives(checker, typeOf(checker, property));
  return alternatives.length <= 1 && alternatives.every(({ flags }) => flags & holdsNothing);
}

/** A brand's tag is a single value, so `string`, a union or a container means real data. */
function holdsData(checker: Checker, property: TypeSymbol): boolean {
  const { String, Number, BigInt } = checker.enums.Type;
  const alternatives = presentAlternatives(checker, typeOf(checker, property));
  return (
    alternatives.length > 1 ||
    alternatives.some(
      (type) => type.flags & (String | Number | BigInt) || checker.typeArgumentsOf(type).length > 0,
    )
  );
}

/** Every value fits `{ _?: never }`. It only keeps `'a' | string` from being reduced. */
function isVacuous(checker: Checker, property: TypeSymbol): boolean {
  const { Never, Undefined } = checker.enums.Type;
  return (
    (property.flags & checker.enums.Symbol.Optional) !== 0 &&
    (typeOf(checker, property).flags & (Never | Undefined)) !== 0
  );
}

function isPrivateField(checker: Checker, property: TypeSymbol): boolean {
  const [declaration] = checker.declarationsOf(property);
  return declaration?.kind === checker.enums.Syntax.PropertyDeclaration && isPrivate(declaration.node());
}

function symbolKeyOf({ escapedName }: TypeSymbol): string | undefined {
  return /^__@([^@]+)/.exec(String(escapedName))?.[1];
}

function sameItems<Item>(a: readonly Item[], b: readonly Item[]): boolean {
  return a.length === b.length && a.every((item) => b.includes(item));
}
