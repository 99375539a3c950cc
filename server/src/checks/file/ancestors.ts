import { isFunction, type Path } from '../../syntax';

/** Finds the first that fits, from a node outwards. It remembers its way, as a chain of `||` is as deep as it is long. */
export function nearest(fits: (path: Path) => unknown): (from: Path | undefined) => Path | undefined {
  const known = new WeakMap<Path, Path | undefined>();
  return (from) => {
    const passed: Path[] = [];
    let at = from;
    for (; at && !known.has(at) && !fits(at); at = at.parent) passed.push(at);
    const found = at && known.has(at) ? known.get(at) : at;
    for (const path of passed) known.set(path, found);
    return found;
  };
}

export const functionAround = nearest(({ node }) => isFunction(node));
