// Resolves imports with the project's own Vite server, and so with its aliases and plugins.
import path from 'node:path';
import type { ImportRequest, ResolvedImport } from '../../../probe/core/protocol';
import type { Project } from './main-api';
import { parseModuleId } from './module-id';

/** These add no import of the project's files, but for the JSX runtime. */
const KNOWN_PLUGIN = /^(?:(?:vite|vite-plugin-svelte|vitest|builtin|native):|(?:vitest|swc|alias)$)/;

/** Nothing if a plugin may add any import. */
export function loadedWithTests({ config, vite }: Project, root: Project): string[] | undefined {
  const { plugins, esbuild, oxc } = vite.config;
  const mayAddImports = plugins.some(
    ({ name, load, transform }) => (load ?? transform) && !KNOWN_PLUGIN.test(name),
  );
  if (mayAddImports || (esbuild?.jsxInject ?? oxc?.jsxInject)) return undefined;
  // A global setup may start a server, which loads code when any test asks it to.
  const globalSetup = [...root.config.globalSetup, ...config.globalSetup];
  return [...globalSetup, ...config.setupFiles, ...(config.snapshotSerializers ?? [])].map((file) =>
    path.resolve(file),
  );
}

export async function resolveImport(
  { vite }: Project,
  { importer, specifier }: ImportRequest,
): Promise<ResolvedImport> {
  // A file with a DOM is compiled for the client, where a name may have other conditions.
  const sides = specifier.startsWith('.') ? ['ssr'] : ['ssr', 'client'];
  const ids: string[] = [];
  for (const side of sides) {
    const found = await (vite.environments?.[side] ?? vite).pluginContainer
      .resolveId(specifier, importer.replaceAll(path.sep, '/'), { ssr: side === 'ssr' })
      .catch(() => null);
    if (found) ids.push(found.id);
  }
  const files = ids.flatMap((id) => parseModuleId(id).file ?? []);
  if (files.length > 0) return [...new Set(files)];
  // As `bun:test`, which belongs to another runtime.
  if (
    /^[a-z]+:/.test(specifier) &&
    ids.every((id) => id === specifier) &&
    !/^(?:virtual|file|data):/.test(specifier)
  )
    return [];
  return ids.every((id) => id === specifier) && !specifier.startsWith('.') ? 'package' : 'unknown';
}
