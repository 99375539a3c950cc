// The arguments that `gaps` and `close` have in common.
import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { isOutside, relativeTo } from '../../files';
import { parseTarget, type Target } from '../../gaps';

export const TARGETS_HELP = 'PATH, PATH:FROM-TO or PATH#symbol (default: every source file)';

/** For an option that can be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** Resolves from the current folder, as a shell completes paths, or else from the root, as the reports print them. */
export function resolveTarget(root: string, text: string): Target {
  const bases = [process.cwd(), root].filter((base) => !isOutside(relativeTo(root, base)) || base === root);
  const locate = (file: string): string | undefined =>
    [...bases, process.cwd()]
      .map((base) => path.resolve(base, file))
      .find((candidate) => existsSync(candidate));
  const target = parseTarget(text, (file) => locate(file) !== undefined);
  const found = locate(target.path);
  return {
    ...target,
    path: relativeTo(root, found ? realpathSync.native(found) : path.resolve(bases[0] ?? root, target.path)),
  };
}
