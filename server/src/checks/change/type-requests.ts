// Decides what to ask a compiler for the rules that need types, and reads its answers. `workspace/` does the asking.
import { isCodeFile } from '../../files';
import { readTexts, type Edits, type Snapshot } from '../../git';
import type { TypedFile } from '../../syntax';
import { indexSource, withoutSyntax } from '../file/index-source';
import { IndexedSource } from '../file/indexed-source';
import { findViolations, type FileViolations } from '../file/violations';
import { codeOf } from '../languages/typescript/code';
import type { CoverageGap, Settings } from '../model';
import { textRules } from '../settings';
import type { ProjectChange } from './change';
import { weightOf } from './pairing';
import type { ViolationsByFile } from './run-rules';

export interface TypeRequest {
  files: string[];
  /** The files to check even if no tsconfig includes them. */
  forced: string[];
  /** The edits that make the disk look like that side. */
  overlays: Edits;
  timeoutMs?: number;
  /** It names no files, as the caller is already asking the compiler about the check's `subject`. */
  isForSubject?: boolean;
}

export interface TypeAnswer {
  typed: TypedFile[];
  gaps: CoverageGap[];
}

export function typedViolations(
  settings: Settings,
  files: readonly TypedFile[],
): Map<string, FileViolations> {
  const rules = textRules(settings, { needsTypes: true });
  const found = new Map<string, FileViolations>();
  for (const { file, text, facts } of files) {
    if (facts.anyUses.length + facts.brandCasts.length + (facts.errors?.length ?? 0) === 0) continue;
    const indexed = isCodeFile(file) ? indexSource(file, text) : withoutSyntax(file, text, []);
    // A file that does not parse is reported as a syntax error or as a coverage gap.
    if (indexed instanceof IndexedSource) found.set(file, findViolations(codeOf(indexed), rules, facts));
  }
  return found;
}

/** The files that may have held these violations before: their old versions, and files that code moved out of. */
export async function formerFilesToAsk(
  change: ProjectChange,
  typed: ViolationsByFile,
  answers: readonly TypedFile[],
): Promise<string[]> {
  const holders = answers.filter(({ file }) => typed.get(file)?.violations.length);
  const formers = holders.flatMap(({ file, via = file }) => change.formerOf(via) ?? []);
  if (!holders.some(({ file }) => change.hasNewContent(file))) return [...new Set(formers)];
  const [now, then] = await Promise.all([
    change.after.details(change.changedCode),
    change.before.details(change.formerCode),
  ]);
  const successors = new Map(change.changedCode.map((file) => [change.formerOf(file), now.get(file)]));
  const donors = [...then].filter(([file, { symbols }]) =>
    symbols.some(([name]) => weightOf(successors.get(file), name) === undefined),
  );
  return [...new Set([...formers, ...donors.map(([file]) => file)])];
}

/** The edits that turn `disk` into `side`. `unsaved` files are always included, as the compiler has overlays for them. */
export async function overlaysFor(
  side: Snapshot,
  disk: Snapshot,
  unsaved: Iterable<string> = [],
): Promise<Edits> {
  const differs = (file: string): boolean => {
    const [wanted, there] = [side.files.get(file), disk.files.get(file)];
    return !wanted?.kind && (wanted?.id !== there?.id || there?.isSparse === true);
  };
  const named = [...new Set([...side.files.keys(), ...disk.files.keys()])].filter(differs);
  const files = [...named, ...unsaved].filter((file) => isCodeFile(file) || file.endsWith('.json'));
  const texts = await readTexts(side, files);
  return new Map(
    files.flatMap((file) =>
      side.files.has(file) && !texts.has(file) ? [] : [[file, texts.get(file) ?? null]],
    ),
  );
}
