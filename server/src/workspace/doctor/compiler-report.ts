import path from 'node:path';
import { isCompilerConfig, relativeTo } from '../../files';
import { getOrAdd } from '../../get-or-add';
import { listProjectFiles } from '../../git';
import { explain, Refusal } from '../../refusal';
import { locateCompiler } from '../../types';

export interface CompilerRow {
  /** The root-relative folders of the configs that use this compiler. */
  folders: string[];
  /** Null if it cannot be used, or if only Yarn's loader could tell. */
  version: string | null;
  problem?: { cause: string; fix: string };
}

/** Finds the compiler of each config, without running project code. */
export async function findCompilers(root: string): Promise<CompilerRow[]> {
  const configs = (await listProjectFiles(root)).filter(isCompilerConfig);
  const folders = configs.length > 0 ? configs.map((file) => path.join(root, file, '..')) : [root];
  const rows = new Map<string, CompilerRow>();
  for (const folder of new Set(folders)) {
    const found = compilerOf(folder);
    const key = found.problem?.cause ?? String(found.version);
    getOrAdd(rows, key, () => ({ ...found, folders: [] })).folders.push(relativeTo(root, folder) || '.');
  }
  return [...rows.values()];
}

export function formatCompilers(rows: CompilerRow[]): string {
  const lines = rows.map(({ folders, version, problem }) => {
    if (problem) return `none. ${problem.cause} ${problem.fix}`;
    const more = folders.length > 3 ? ` and ${folders.length - 3} more` : '';
    return `TypeScript ${version ?? "through Yarn Plug'n'Play"}, for ${folders.slice(0, 3).join(', ')}${more}`;
  });
  return lines.map((line) => `${'Compiler'.padEnd(12)}${line}`).join('\n');
}

export function compilerOf(folder: string): Omit<CompilerRow, 'folders'> {
  try {
    const installation = locateCompiler(folder);
    return { version: installation.kind === 'folder' ? installation.version : null };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { version: null, problem: explain(error) };
  }
}
