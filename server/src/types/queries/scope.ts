import { isInPackages } from '../../files';
import type { Checker, SourceFile } from '../compilers/checker';
import type { ScopeSymbol } from '../model';
import { nodeAt } from './nodes';
import { listSymbols } from './symbols';

/** Sorted by name. The thousands of globals from the standard library and from packages are left out. */
export function symbolsInScope(checker: Checker, source: SourceFile, offset?: number): ScopeSymbol[] {
  const { Value, Type, Namespace, Alias } = checker.enums.Symbol;
  const node = offset === undefined ? source : nodeAt(source, offset);
  const isOwn = (path: string): boolean =>
    !isInPackages(path) || path.toLowerCase() === source.fileName.toLowerCase();
  const symbols = checker.api.getSymbolsInScope(node, Value | Type | Namespace | Alias).filter((symbol) => {
    const declarations = checker.declarationsOf(symbol);
    // A name in quotes is a `declare module`.
    return (
      declarations.length > 0 && declarations.every(({ path }) => isOwn(path)) && !symbol.name.startsWith('"')
    );
  });
  return listSymbols(checker, symbols);
}

export function importsOf(checker: Checker, source: SourceFile): string[] {
  // The compiler adds imports of its own, such as the JSX runtime, which are nowhere in the text.
  const specifiers = (source.imports ?? []).filter(({ pos }) => pos >= 0);
  return checker.resolveModules(specifiers).filter((file) => file !== undefined);
}
