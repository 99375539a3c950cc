import type { Checker, SourceFile } from '../compilers/checker';
import type { DeclarationInfo, ScopeSymbol } from '../model';
import { nodeAt } from './nodes';
import { isPrivate, kindOf, listSymbols, typeOf } from './symbols';
import { typeInfoAt, type OpenFile } from './type-info';

/** Sorted by name, with re-exports. */
export function exportedSymbols(checker: Checker, source: SourceFile): ScopeSymbol[] {
  const module = checker.api.getSymbolAtLocation(source);
  return listSymbols(checker, module ? checker.api.getExportsOfModule(module) : []);
}

/** What a hover says of a declaration's name, and what that leaves out: the overloads, and the members of a type. */
export function declarationInfoAt(file: OpenFile, offset: number): DeclarationInfo | undefined {
  const { checker, source } = file;
  const info = typeInfoAt(file, offset);
  const symbol = info && checker.api.getSymbolAtLocation(nodeAt(source, offset));
  const target = symbol && checker.targetOf(symbol);
  if (!info || !target)
    return info && { signature: info.signature, overloads: [], members: [], documentation: '' };
  const kind = kindOf(checker, target);
  const signatures =
    kind === 'function' || kind === 'method' ? typeOf(checker, target).getCallSignatures() : [];
  const owner =
    kind === 'enum'
      ? typeOf(checker, target)
      : kind === 'class' || kind === 'interface'
        ? checker.api.getDeclaredTypeOfSymbol(target)
        : undefined;
  const members = (owner ? owner.getProperties() : []).filter(
    (member) =>
      !String(member.escapedName).startsWith('__@') && !isPrivate(checker.declarationsOf(member)[0]?.node()),
  );
  return {
    signature: info.signature,
    overloads: signatures.length > 1 ? signatures.map((one) => checker.api.signatureToString(one)) : [],
    members: listSymbols(checker, members).map(({ name, typeText }) => ({ name, type: typeText })),
    documentation: info.documentation,
  };
}
