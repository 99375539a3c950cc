/** `Cart.get size~2` has the parts `Cart` and `size`. */
export function partsOf(symbol: string): string[] {
  return symbol.replace(/\b[gs]et |~\d+$/g, '').split('.');
}

/** An exact name wins. Otherwise `Cart` means all its methods, and `add` means `Cart.add`. */
export function namesMatching(names: string[], wanted: string): string[] {
  if (names.includes(wanted)) return [wanted];
  return names.filter((name) => `.${partsOf(name).join('.')}.`.includes(`.${wanted}.`));
}
