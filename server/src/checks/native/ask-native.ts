// Runs the languages' own checkers on a copy of each side, and turns what they say into violations.
import { mkdtemp, readFile, realpath } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { isOutside, relativeTo } from '../../files';
import type { Snapshot } from '../../git';
import { groupBy } from '../../group-by';
import { Refusal } from '../../refusal';
import { leftByEnded, removeScratch, taggedName, unwritable } from '../../storage';
import { Lines, withFullStop, type Position } from '../../text';
import { concerns, type ProjectChange } from '../change/change';
import type { ViolationsByFile } from '../change/run-rules';
import { hashOf, unformatted } from '../file/similarity';
import type { FileViolations, Violation } from '../file/violations';
import { LANGUAGES } from '../languages';
import type { CoverageGap } from '../model';
import { columnIn } from './columns';
import type { NativeAnswer, NativeDiagnostic, NativePlace, RunProgram } from './native-checker';

export interface NativeServices {
  root: string;
  run: RunProgram;
  /** Writes all the files of a side into a folder. */
  copy(snapshot: Snapshot, folder: string): Promise<void>;
  /** Undefined where nothing may be written. */
  openCache(): Promise<string | undefined>;
}

interface SideAnswer {
  found: ViolationsByFile;
  gaps: CoverageGap[];
  /** The changed files that an error elsewhere has kept a checker from. */
  skipped: CoverageGap[];
}

/** One map of earlier violations for each change. */
export async function askNative(
  changes: readonly [ProjectChange, ...ProjectChange[]],
  services: NativeServices,
): Promise<SideAnswer & { earlier: ViolationsByFile[] }> {
  const [{ after, changed, deleted, listed, scope }] = changes;
  const files = [...new Set([...changed, ...deleted, ...listed])].filter(
    (file) =>
      !scope.settings.isExcluded(file) &&
      LANGUAGES.some((language) => language.native && concerns(language, file)),
  );
  if (files.length === 0) return { found: new Map(), gaps: [], skipped: [], earlier: [] };
  const now = await askAbout(after.snapshot, files, services);
  const found = new Map([...now.found].filter(([file]) => after.outlines.has(file) || files.includes(file)));
  const earlier: ViolationsByFile[] = [];
  for (const change of found.size > 0 ? changes : []) {
    const formers = [...files, ...found.keys()].map((file) => change.originOf(file));
    earlier.push((await askAbout(change.before.snapshot, formers, services)).found);
  }
  return { ...now, found, earlier };
}

async function askAbout(snapshot: Snapshot, files: string[], services: NativeServices): Promise<SideAnswer> {
  const prefix = path.join(tmpdir(), 'ts-oracle-native');
  for (const abandoned of await leftByEnded(prefix)) await removeScratch(abandoned);
  const scratch = await mkdtemp(`${taggedName(prefix)}-`).then(
    (made) => realpath(made),
    (error: unknown) => {
      throw unwritable(tmpdir(), error);
    },
  );
  try {
    const { root, run } = services;
    const cache = (await services.openCache()) ?? path.join(scratch, 'cache');
    const place = { copy: path.join(scratch, 'project'), root, cache, run };
    await services.copy(snapshot, place.copy);
    const { diagnostics, ...rest } = await runCheckers(files, place);
    return { found: await violationsOf(diagnostics, place), ...rest };
  } finally {
    await removeScratch(scratch);
  }
}

async function runCheckers(
  files: string[],
  place: NativePlace,
): Promise<Omit<SideAnswer, 'found'> & NativeAnswer> {
  const [diagnostics, gaps, unread]: [NativeDiagnostic[][], CoverageGap[], CoverageGap[]] = [[], [], []];
  for (const language of LANGUAGES) {
    const { native } = language;
    const own = files.filter((file) => concerns(language, file));
    if (!native || own.length === 0) continue;
    const inCopy = (file: string): string => path.join(place.copy, file);
    const noteRefusal = (among: string[]) => (error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      const reason = withoutCopy(`${error.message} ${error.fix}`, place);
      gaps.push({ path: among[0] ?? own[0] ?? '', reason, required: true });
      return undefined;
    };
    const projects = await native.projectsOf(own.map(inCopy), place).catch(noteRefusal(own));
    const holds = (project: string, file: string): boolean => !isOutside(relativeTo(project, inCopy(file)));
    for (const project of projects ?? []) {
      const among = own.filter((file) => holds(project, file));
      const answer = await native.check(project, place).catch(noteRefusal(among));
      if (!answer) continue;
      diagnostics.push(answer.diagnostics);
      const code = among.filter((file) => language.owns(file));
      unread.push(...gapsIn(answer, code, place));
    }
    for (const file of own.filter(
      (one) => language.owns(one) && projects?.every((project) => !holds(project, one)),
    ))
      gaps.push({ path: file, reason: native.outsideProject, required: false });
  }
  // Cargo reports a file once for each target that it is part of.
  return {
    diagnostics: [...new Map(diagnostics.flat().map((one) => [JSON.stringify(one), one])).values()],
    gaps: [...gaps, ...unread.filter(({ required }) => !required)],
    skipped: unread.filter(({ required }) => required),
  };
}

/** The files that a checker has not read. Only one that an error has kept it from makes the check incomplete. */
function gapsIn(answer: NativeAnswer, files: string[], place: NativePlace): CoverageGap[] {
  const first = answer.diagnostics.find(({ isError }) => isError);
  return files.flatMap((file): CoverageGap | [] => {
    const inCopy = path.join(place.copy, file);
    const leftOut = answer.whyLeftOut?.(inCopy);
    if (leftOut !== undefined) return { path: file, reason: leftOut, required: false };
    if (!first || !answer.wasSkipped?.(inCopy)) return [];
    const said = withoutCopy(`${first.file}:${first.start.line}: ${first.message}`, place);
    return {
      path: file,
      reason: `An older error kept its checker from it. Correct that first: ${said}`,
      required: true,
    };
  });
}

async function violationsOf(diagnostics: NativeDiagnostic[], place: NativePlace): Promise<ViolationsByFile> {
  const found = new Map<string, FileViolations>();
  for (const [file, own] of groupBy(diagnostics, (one) => [relativeTo(place.copy, one.file)])) {
    if (isOutside(file)) continue;
    const lines = new Lines(await readFile(path.join(place.copy, file), 'utf8').catch(() => ''));
    const violations = own.map(({ start, end, counting, isError, source, message: said }): Violation => {
      const [message, text] = [withoutCopy(said, place), lines.textOf(start.line)];
      const line = hashOf(unformatted(text));
      const at = (column: number): Position => ({
        line: start.line,
        column: columnIn(text, column, counting),
      });
      return {
        rule: isError ? 'native/error' : 'native/warning',
        messageId: 'said',
        data: { source, message: withFullStop(message) },
        range: { start: at(start.column), end: at(end?.line === start.line ? end.column : Infinity) },
        symbol: '',
        // A message may name a line, which moves.
        code: hashOf(`${source} ${message.replace(/(?<=\bline |:)\d+/g, '')}`),
        line,
        context: line,
      };
    });
    found.set(file, { violations, sketches: [] });
  }
  return found;
}

function withoutCopy(text: string, { copy }: NativePlace): string {
  return text.replaceAll(copy + path.sep, '').replaceAll(copy, '.');
}
