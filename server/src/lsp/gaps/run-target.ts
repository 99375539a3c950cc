import path from 'node:path';
import * as z from 'zod';
import type { GapRequest } from '../../gaps';
import { Refusal } from '../../refusal';
import { comparePositions, readTextIfPresent, type Position } from '../../text';
import type { FunctionStatus, LiveWorkspace } from '../../workspace';
import { argumentsOf } from '../protocol/arguments';
import { fromLspPosition } from '../protocol/convert';
import { GAP_IS_GONE, gapsNamed } from './lookup';
import type { Located } from '../roots';
import { openDocumentAt, type Session } from '../session';

const position = z.object({ line: z.int().min(0), character: z.int().min(0) });
const range = z.object({ start: position, end: position });
const findGapsArguments = z.tuple([z.string(), range.nullish(), z.string().nullish()]);
const findGapsSinceArguments = z.tuple([z.string().nullish(), z.string().nullish()]);

export interface RunTarget extends Pick<GapRequest, 'targets' | 'since' | 'strict' | 'fresh'> {
  workspace: LiveWorkspace;
  /** For messages. */
  name: string;
}

/** Reads the arguments of the `findGaps` command. */
export async function resolveTarget(session: Session, commandArguments: unknown): Promise<RunTarget> {
  const [uri, selection, functionName] = argumentsOf(
    'findGaps',
    findGapsArguments,
    commandArguments,
    'the URI of a file or folder, and optionally a range',
  );
  const located = session.roots.locate(uri);
  const { workspace, file } = located;
  if (file === '') return { workspace, targets: [], name: path.basename(workspace.root) };

  const text = await savedText(session, located);
  if (!selection || text === undefined) return { workspace, targets: [{ path: file }], name: file };

  const start = fromLspPosition(selection.start);
  const end = fromLspPosition(selection.end);
  const symbol =
    functionName ?? (comparePositions(start, end) === 0 ? await functionNameAt(located, text, start) : null);
  if (symbol !== null) return { workspace, targets: [{ path: file, symbol }], name: symbol };

  // A selection of whole lines ends at the start of the next one.
  const lines = { from: start.line, to: end.column === 1 ? end.line - 1 : end.line };
  return { workspace, targets: [{ path: file, lines }], name: `${file}:${lines.from}-${lines.to}` };
}

/** Reads the arguments of `findGapsSince`. */
export async function targetOfChanges(session: Session, commandArguments: unknown): Promise<RunTarget> {
  const [uri, revision] = argumentsOf(
    'findGapsSince',
    findGapsSinceArguments,
    commandArguments,
    'the URI of a folder, and optionally a git revision',
  );
  const workspace = session.roots.named(uri);
  const name = `the changes to ${path.basename(workspace.root)}`;
  return { workspace, targets: [], since: revision ?? 'HEAD', name };
}

/** Reads the arguments of `judgeAgain`. A test that closes one gap often closes others in its function. */
export async function targetOfGap(session: Session, commandArguments: unknown): Promise<RunTarget> {
  const named = await gapsNamed(session, commandArguments);
  if (!named) throw new Refusal(...GAP_IS_GONE);
  const { workspace, file, gaps } = named;
  const [{ id, symbol }] = gaps[0].gap.mutants;
  const text = await savedText(session, named);
  // Only a run on everything looks at the mutants in the config whose file is gone.
  if (text === undefined) return { workspace, targets: [], name: path.basename(workspace.root) };

  const run = { workspace, fresh: true, strict: gaps[0].gap.kind === 'weak-kill' };
  if (symbol) return { ...run, targets: [{ path: file, symbol }], name: symbol };
  const placed = (await workspace.results.gapsIn(file, text)).find(({ mutants }) => mutants[0].id === id);
  if (!placed || placed.kind === 'unapplied') return { ...run, targets: [{ path: file }], name: file };
  const lines = { from: placed.location.start.line, to: placed.location.end.line };
  return { ...run, targets: [{ path: file, lines }], name: `${file}:${lines.from}-${lines.to}` };
}

/** Undefined for a folder, and for a missing file, which the run itself reports. */
async function savedText(session: Session, located: Located): Promise<string | undefined> {
  const { workspace, file } = located;
  if (!(await hasUnsavedChanges(session, located))) return readTextIfPresent(path.join(workspace.root, file));
  throw new Refusal(`${file} has unsaved changes, and the tests run on saved files.`, 'Save it first.');
}

export async function hasUnsavedChanges(session: Session, { workspace, file }: Located): Promise<boolean> {
  const absolute = path.join(workspace.root, file);
  const saved = await readTextIfPresent(absolute);
  const open = openDocumentAt(session, absolute)?.getText();
  return saved !== undefined && open !== undefined && normalized(open) !== normalized(saved);
}

function normalized(text: string): string {
  return text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
}

export async function functionAt(
  { workspace, file }: Located,
  text: string,
  cursor: Position,
): Promise<FunctionStatus | undefined> {
  const functions = await workspace.results.functionsIn(file, text);
  const onLine = functions.filter(
    ({ location }) => location.start.line <= cursor.line && cursor.line <= location.end.line,
  );
  return onLine.findLast(({ location }) => comparePositions(location.start, cursor) <= 0) ?? onLine[0];
}

async function functionNameAt(located: Located, text: string, cursor: Position): Promise<string> {
  const found = await functionAt(located, text, cursor);
  if (found) return found.name;
  throw new Refusal(
    `There is no function at ${located.file}:${cursor.line}.`,
    'Put the cursor in one, or find gaps in the whole file.',
  );
}
