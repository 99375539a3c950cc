// The rules that need types. `workspace/` asks the compiler; this says what to ask, and reads the answers.
import { isCodeFile } from '../../files';
import { readTexts, type Edits, type Snapshot } from '../../git';
import type { TypeFacts } from '../../syntax';
import { indexSource, withoutSyntax } from '../file/analyse';
import { IndexedSource } from '../file/indexed-source';
import { findViolations, type FileViolations } from '../file/violations';
import type { CoverageGap, Settings } from '../model';
import { textRules } from '../settings';
import type { ProjectChange } from './change';
import { weightOf } from './pairing';
import type { ViolationsByFile } from './run-rules';

/** What to ask a compiler about one side. */
export interface TypeRequest {
  files: string[];
  /** Of those, the ones to answer for even if no config holds them. */
  forced: string[];
  /** What turns the disk into that side. */
  overlays: Edits;
  timeoutMs?: number;
  /** It names no files, as the caller is already asking the compiler about the check's `subject`. */
  isForSubject?: boolean;
}

export interface TypeAnswer {
  typed: TypedFile[];
  gaps: CoverageGap[];
}

export interface TypedFile {
  file: string;
  /** What the spans count in. */
  text: string;
  facts: TypeFacts;
  /** For a config: a file that it answers for. */
  via?: string;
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
    // Otherwise it has a syntax error, or is a gap in the coverage.
    if (indexed instanceof IndexedSource) found.set(file, findViolations(indexed, rules, facts));
  }
  return found;
}

/** The files of the side before where a finding may have been: its own, and those that code has moved out of. */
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

/** `unsaved` are the files that the compiler is already told to see otherwise than the disk has them. */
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
