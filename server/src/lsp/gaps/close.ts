// Close Gap: has tests written and proven, and hands them to the client, which alone changes a file.
import path from 'node:path';
import {
  CreateFile,
  MessageType,
  Range,
  TextDocumentEdit,
  TextEdit,
  type CancellationToken,
  type WorkDoneProgressReporter,
} from 'vscode-languageserver';
import * as z from 'zod';
import { showControls, showControlsInBlock } from '../../../../shared/escape';
import type { CloseOutcome, ProposedFile } from '../../../../shared/protocol';
import { closeSummary, type GapRequest } from '../../gaps';
import { Refusal } from '../../refusal';
import { firstOf, readTextIfPresent } from '../../text';
import { argumentsOf } from '../protocol/arguments';
import { uriOf } from '../protocol/convert';
import { runInRoot, showAnswer, showMessage } from '../protocol/failures';
import type { Located } from '../roots';
import type { Session } from '../session';
import { runOptions } from './live';
import { GAP_IS_GONE, gapsNamed } from './lookup';
import { hasUnsavedChanges } from './run-target';
import type { Runs } from './runs';

const closeArguments = z.tuple([z.string(), z.array(z.string()).min(1).nullish()]);
const MOST_OPEN = 5;

export function closeGap(
  session: Session,
  runs: Runs,
  commandArguments: unknown[],
  { token, progress }: { token: CancellationToken; progress: WorkDoneProgressReporter },
): Promise<CloseOutcome> {
  return runInRoot(session, commandArguments[0], token, async (): Promise<CloseOutcome> => {
    const [uri, ids] = argumentsOf(
      'closeGap',
      closeArguments,
      commandArguments,
      "a file's URI, and optionally the ids of its gaps",
    );
    const located = session.roots.locate(uri);
    const { workspace, file } = located;
    await refuseUnsaved(session, located);
    const request = await requestFor(session, uri, file, ids ?? undefined);
    const run = await runs.untilStopped(token, (controller) =>
      runs.withProgress(`Closing gaps in ${file}`, controller, progress, (observer) =>
        workspace.runs.askWarm(request, observer),
      ),
    );
    if (!run?.closing) return { status: 'stopped' };
    const { headline, caution, open } = closeSummary(run.results, run.closing);
    const files = run.closing.edits.map(({ file: name, ...texts }) => ({
      name,
      uri: uriOf(path.join(workspace.root, name)),
      ...texts,
    }));
    for (const { name } of files) await refuseUnsaved(session, { workspace, file: name });
    const outcome = {
      status: 'done',
      summary: headline,
      caution,
      open: open.map(showControls),
      files,
    } as const;
    for (const note of run.notes) session.connection.console.warn(showControls(note));
    if (files.length === 0) showAnswer(session, [headline, ...firstOf(open, MOST_OPEN)]);
    // A script that runs the command gets its answer without waiting for the user's choice.
    else if (!session.settings.ownClient)
      void offer(session, outcome, run.closing.diff).catch(() => undefined);
    return outcome;
  });
}

async function requestFor(session: Session, uri: string, file: string, ids?: string[]): Promise<GapRequest> {
  const options = runOptions(session.settings);
  if (!ids) return { ...options, targets: [{ path: file }], close: { file } };
  const named = await gapsNamed(session, [uri, ids]);
  if (!named) throw new Refusal(...GAP_IS_GONE);
  const symbols = [...new Set(named.gaps.map(({ gap }) => gap.mutants[0].symbol))];
  return { ...options, targets: [{ path: file, symbols }], close: { ids } };
}

async function refuseUnsaved(session: Session, located: Located): Promise<void> {
  if (await hasUnsavedChanges(session, located))
    throw new Refusal(
      `${located.file} has unsaved changes, and the tests run on saved files.`,
      'Save it first.',
    );
}

/** LSP has no view for a diff, so it is part of the question. */
async function offer(
  session: Session,
  { summary, caution, files }: CloseOutcome & { status: 'done' },
  diff: string,
): Promise<void> {
  const { connection, roots } = session;
  const question = [summary, caution, showControlsInBlock(diff)].join('\n');
  const chosen = await connection.window.showInformationMessage(
    question,
    { title: 'Add' },
    { title: 'Discard' },
  );
  if (chosen?.title !== 'Add') return;
  for (const { uri, name, before } of files) {
    const located = roots.locate(uri);
    const saved = await readTextIfPresent(path.join(located.workspace.root, located.file));
    if (saved === before && !(await hasUnsavedChanges(session, located))) continue;
    showMessage(connection, MessageType.Error, `${name} has changed since. Close the gap again.`);
    return;
  }
  await connection.workspace.applyEdit({
    label: 'Close Gap',
    edit: { documentChanges: files.flatMap(changesOf) },
  });
}

function changesOf({ uri, before, after }: ProposedFile): (CreateFile | TextDocumentEdit)[] {
  const whole = Range.create(0, 0, before === undefined ? 0 : before.split('\n').length, 0);
  const edit = TextDocumentEdit.create({ uri, version: null }, [TextEdit.replace(whole, after)]);
  return before === undefined ? [CreateFile.create(uri), edit] : [edit];
}
