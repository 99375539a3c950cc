import { isFunction, type Path } from '../../syntax';

/** Finds the nearest matching node, from a node outwards. It caches, as a long chain of `||` is a very deep tree. */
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
