// Only vue-tsc and svelte-check read components. Without them, the compiler reports errors that the project does not have.
import { posix } from 'node:path';
import { isComponentFile, mayUseRunes } from '../files';
import type { CompilerFiles } from './compiler-files';
import type { RawDiagnostic } from './compilers/compiler';

/** "Cannot find module", "Could not find a declaration file", and the same for an import with no names. */
const NO_MODULE = new Set([2307, 2792, 2882, 7016]);
/** "Module has no exported member", where a `declare module '*.vue'` stands for every component. */
const NO_MEMBER = new Set([2305, 2614, 2724]);
const NO_NAME = new Set([2304, 2552]);

export function isDueToComponent(
  files: CompilerFiles,
  { file, span, code, message }: RawDiagnostic,
): boolean {
  if (file === undefined) return false;
  if (NO_MEMBER.has(code)) return /"\*\.(?:vue|svelte)"/.test(message);
  if (!NO_MODULE.has(code) && !NO_NAME.has(code)) return false;
  const written = files.read(file)?.slice(span.start, span.end) ?? '';
  // The runes are declared by a package that only the components may import.
  if (NO_NAME.has(code)) return mayUseRunes(file) && /^\$(?:state|derived|effect|inspect)$/.test(written);
  const specifier = written.slice(1, -1);
  if (!isComponentFile(specifier)) return false;
  return !specifier.startsWith('.') || files.kindOf(posix.join(posix.dirname(file), specifier)) === 'file';
}
