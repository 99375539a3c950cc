// The messages at the end of a run, and the failing test that each leads to.
import path from 'node:path';
import { MessageType } from 'vscode-languageserver/node';
import { showControls, showControlsInBlock } from '../../../../shared/escape';
import type { FailingTest } from '../../../../shared/protocol';
import { failingTestOf, isAboutSpeed, NOTES, testName, type GapRun, type TestCase } from '../../gaps';
import type { LiveWorkspace } from '../../workspace';
import { toLspRange, uriOf } from '../protocol/convert';
import { showMessage } from '../protocol/failures';
import type { Session } from '../session';

/** `wholeErrors` is by the name of each failing test. */
export async function showNotes(
  session: Session,
  workspace: LiveWorkspace,
  { notes, results }: GapRun,
  wholeErrors: ReadonlyMap<string, string | undefined>,
): Promise<void> {
  const { setAside = [] } = results;
  const details = setAside
    .map(
      (test) =>
        `${testName(test)}\n${wholeErrors.get(testName(test)) ?? test.message}\nReplay: ${test.replay}`,
    )
    .join('\n\n');
  const first = await place(session, workspace, setAside[0], details);
  const [cause, otherCause] = new Set(setAside.map(({ message }) => message));
  // An error that many tests share, as from a setup file, says more than their names.
  const shared =
    setAside.length > 1 && cause && otherCause === undefined
      ? `Set aside ${setAside.length} tests that fail with no mutant: ${cause}`
      : undefined;
  for (const note of notes) {
    const test = first && note === NOTES.setAside(setAside) ? first : undefined;
    if (isAboutSpeed(note)) session.connection.console.warn(showControls(note));
    else showMessage(session.connection, MessageType.Warning, (test && shared) ?? note, test);
  }
}

/** The test whose failure has ended a run with this error, if one has. */
export function failingTestIn(
  session: Session,
  workspace: LiveWorkspace,
  error: unknown,
): Promise<FailingTest | undefined> {
  const failing = failingTestOf(error);
  return place(session, workspace, failing, failing?.wholeError);
}

/** Only our own client can take the user there from a message. */
async function place(
  { settings }: Session,
  workspace: LiveWorkspace,
  test: Pick<TestCase, 'file' | 'titles'> | undefined,
  details: string | undefined,
): Promise<FailingTest | undefined> {
  if (!test || !settings.ownClient) return undefined;
  const [range] = (await workspace.placeTests([{ ...test, position: '' }])).values();
  return {
    uri: uriOf(path.join(workspace.root, test.file)),
    range: range && toLspRange(range),
    details: details && showControlsInBlock(details),
  };
}
