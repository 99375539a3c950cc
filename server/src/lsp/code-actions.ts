import {
  CodeActionKind,
  CodeActionTriggerKind,
  type CodeAction,
  type CodeActionParams,
  type Command,
} from 'vscode-languageserver';
import { ServerCommand } from '../../../shared/protocol';
import { isInPackages, isSourceFile } from '../files';
import { fromLspPosition, pathOf, toLspRange } from './protocol/convert';
import { logFailure } from './protocol/failures';
import { fitCodeActions } from './protocol/capabilities';
import { gapCodeActions } from './gaps/actions';
import { functionAt } from './gaps/run-target';
import type { Services } from './services';
import type { Session } from './session';

export async function provideCodeActions(
  session: Session,
  { typeChecks, runs }: Services,
  params: CodeActionParams,
): Promise<(CodeAction | Command)[]> {
  const { only, triggerKind } = params.context;
  const wantsFixes = !only || only.includes(CodeActionKind.QuickFix) || only.includes(CodeActionKind.Empty);
  // The run commands apply everywhere, so they would keep the light bulb on. The extension offers them as lenses and menus.
  const wantsRuns = !only && triggerKind !== CodeActionTriggerKind.Automatic && !session.settings.ownClient;
  const stop = runs.isBusy ? [{ title: 'Stop finding gaps', command: ServerCommand.stop }] : [];
  const commands = wantsRuns ? [...stop, ...(await runCommands(session, params))] : [];
  return fitCodeActions(session.capabilities, [
    ...(wantsFixes ? [...typeChecks.quickFixes(params), ...(await gapCodeActions(session, params))] : []),
    // These actions have no kind, so that no client runs them automatically on save.
    ...commands.map((command) => ({ title: command.title, command })),
  ]);
}

/** The way to start a run in an editor that shows no lenses. */
async function runCommands(
  { connection, documents, roots }: Session,
  { textDocument: { uri }, range }: CodeActionParams,
): Promise<Command[]> {
  const [located] = roots.holding(pathOf(uri));
  const text = documents.get(uri)?.getText();
  if (!located || text === undefined || isInPackages(located.file)) return [];
  const onChanges = [
    { title: 'Find gaps in changes', command: ServerCommand.findGapsSince, arguments: [uri] },
    { title: 'Check changes', command: ServerCommand.checkChangesIn, arguments: [uri] },
  ];
  if (!isSourceFile(located.file)) return onChanges;

  const findGaps = (what: string, ...rest: unknown[]): Command => ({
    title: `Find gaps in ${what}`,
    command: ServerCommand.findGaps,
    arguments: [uri, ...rest],
  });
  const found = await functionAt(located, text, fromLspPosition(range.start)).catch((error: unknown) =>
    logFailure(connection, located.workspace.root, error).then(() => undefined),
  );
  return [
    ...(found ? [findGaps(found.name, toLspRange(found.location), found.name)] : []),
    findGaps('this file'),
    ...onChanges,
  ];
}
