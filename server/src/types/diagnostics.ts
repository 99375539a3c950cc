import { Lines } from '../text';
import { getOrAdd } from '../get-or-add';
import type { RawDiagnostic } from './compilers/compiler';
import { isDueToComponent } from './component-errors';
import type { CompilerFiles } from './compiler-files';
import type { CompilerDiagnostic, FileRange } from './model';

const CATEGORIES = ['error', 'warning', 'suggestion', 'message'] as const;

/** Gives diagnostics their lines and columns. One that names no file is put at the start of `fallback`. */
export function placeDiagnostics(
  files: CompilerFiles,
  diagnostics: RawDiagnostic[],
  fallback: string,
): CompilerDiagnostic[] {
  const linesByFile = new Map<string, Lines>();
  const placeOf = ({ file = fallback, span }: RawDiagnostic): FileRange => {
    const lines = getOrAdd(linesByFile, file, () => new Lines(files.read(file) ?? ''));
    return { file, range: lines.rangeOf(span) };
  };
  const distinct = new Map(
    diagnostics.map((one) => [[one.file, one.span.start, one.code, one.message].join(), one]),
  );
  return [...distinct.values()]
    .filter((one) => !isDueToComponent(files, one))
    .toSorted((a, b) => a.span.start - b.span.start || a.code - b.code)
    .map((diagnostic) => ({
      ...placeOf(diagnostic),
      code: diagnostic.code,
      category: CATEGORIES.find((name) => name === diagnostic.category?.toLowerCase()) ?? 'error',
      message: diagnostic.message,
      unused: diagnostic.unused,
      related: diagnostic.related
        .filter(({ file }) => file !== undefined)
        .map((related) => ({ ...placeOf(related), message: related.message })),
    }));
}
