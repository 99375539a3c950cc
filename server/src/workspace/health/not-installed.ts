import path from 'node:path';
import { parse } from 'jsonc-parser';
import { findUp } from '../../files';
import { readTextIfPresent } from '../../text';

/**
 * The root-relative folders of the packages below the root that nobody has installed, as is usual for benchmarks and
 * examples. All that a compiler could say of them is that their imports are missing.
 */
export async function findNotInstalled(root: string, files: string[]): Promise<string[]> {
  const manifests = files.filter((file) => file.endsWith('/package.json'));
  const folders = await Promise.all(
    manifests.map(async (file) => {
      const folder = path.join(root, file, '..');
      const manifest: Record<string, object | undefined> = Object(
        parse((await readTextIfPresent(path.join(root, file))) ?? ''),
      );
      const names = Object.keys({ ...manifest.dependencies, ...manifest.devDependencies });
      const isMissing = (name: string): boolean =>
        findUp(folder, path.join('node_modules', name)) === undefined;
      // Under Yarn's Plug'n'Play, no package is in a folder.
      const isInstalled =
        findUp(folder, 'node_modules') === folder || findUp(folder, '.pnp.cjs') !== undefined;
      return !isInstalled && names.some(isMissing) ? [path.posix.dirname(file)] : [];
    }),
  );
  return folders.flat();
}
