// What can be done about a gap. Each action is a server command, so that any client can offer it.
import path from 'node:path';
import {
  CodeActionKind,
  MessageType,
  Range,
  type CodeAction,
  type CodeActionParams,
  type Command,
} from 'vscode-languageserver';
import { ServerCommand } from '../../../../shared/protocol';
import { gapLabel, owningTest, promptFor, type FoldedGap } from '../../gaps';
import { CONFIG_FILE } from '../../config';
import type { JudgedGap, LiveWorkspace } from '../../workspace';
import { toLspRange, uriOf } from '../protocol/convert';
import { gapDiagnostic } from './diagnostics';
import { showAnswer, showMessage } from '../protocol/failures';
import { gapsAt, withGaps } from './lookup';
import type { Session } from '../session';

export function gapActions(
  { settings }: Session,
  uri: string,
  { kind, mutants: [{ id, gap }] }: FoldedGap,
): Command[] {
  const action = (title: string, command: string): Command => ({ title, command, arguments: [uri, [id]] });
  const owner = gap.evidence.assertion?.file === undefined ? 'the owning test' : 'the assertion';
  return [
    ...(kind === 'survivor' || kind === 'unreached' ? [action('Close gap', ServerCommand.closeGap)] : []),
    action(`Open ${kind === 'unapplied' ? CONFIG_FILE : owner}`, ServerCommand.openOwner),
    ...(kind === 'unapplied' ? [] : [action('Show the diff', ServerCommand.showDiff)]),
    action('Judge again', ServerCommand.judgeAgain),
    action(settings.ownClient ? 'Copy as a prompt' : 'Show as a prompt', ServerCommand.copyPrompt),
    ...(kind === 'unapplied' ? [] : [action('Accept gap', ServerCommand.acceptGap)]),
  ];
}

export async function gapCodeActions(session: Session, params: CodeActionParams): Promise<CodeAction[]> {
  const { textDocument, range } = params;
  const gaps = await gapsAt(session, textDocument.uri, range);
  return gaps.flatMap((gap) =>
    gapActions(session, textDocument.uri, gap).map((command) => ({
      title: gaps.length > 1 ? `${command.title} (${gapLabel(gap)})` : command.title,
      kind: CodeActionKind.QuickFix,
      diagnostics: [gapDiagnostic(gap)],
      command,
    })),
  );
}

export function openOwner(session: Session, commandArguments: unknown): Promise<void> {
  return withGaps(session, commandArguments, async ({ workspace, gaps: [judged] }) => {
    const { connection } = session;
    const place = await ownerPlace(workspace, judged);
    if (!place) {
      showMessage(
        connection,
        MessageType.Info,
        'No test file is near this code yet. Add one that imports it.',
      );
    } else if (!(await showDocument(session, path.join(workspace.root, place.file), place.range))) {
      showMessage(connection, MessageType.Info, `Open ${place.file}:${place.range.start.line + 1}.`);
    }
  });
}

/** LSP has no clipboard, so the prompt is the answer. A client that does not copy it is sent it as a message too. */
export function copyPrompt(session: Session, commandArguments: unknown): Promise<string | undefined> {
  return withGaps(session, commandArguments, ({ gaps: [{ source, gap, owners }] }) => {
    const prompt = promptFor(source, gap, owners);
    showAnswer(session, prompt.replaceAll('\t', '  ').split('\n'));
    return prompt;
  });
}

/** Returns whether the client has shown it. */
async function showDocument(
  { connection, capabilities }: Session,
  file: string,
  selection: Range,
): Promise<boolean> {
  if (!capabilities.window?.showDocument?.support) return false;
  const shown = await connection.window
    .showDocument({ uri: uriOf(file), selection, takeFocus: true })
    .catch(() => undefined);
  return shown?.success ?? false;
}

async function ownerPlace(
  workspace: LiveWorkspace,
  { gap, owners }: JudgedGap,
): Promise<{ file: string; range: Range } | undefined> {
  const owner = gap.kind === 'unapplied' ? { file: CONFIG_FILE } : owningTest(gap, owners);
  if (!owner) return undefined;
  const { file, position, test } = owner;
  const range = position
    ? { start: position, end: position }
    : test && (await workspace.placeTests([test])).get(test);
  return { file, range: range ? toLspRange(range) : Range.create(0, 0, 0, 0) };
}
