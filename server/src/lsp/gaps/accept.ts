import { type CancellationToken } from 'vscode-languageserver';
import * as z from 'zod';
import type { AcceptOutcome } from '../../../../shared/protocol';
import { CONFIG_FILE } from '../../config';
import { Refusal } from '../../refusal';
import { plural } from '../../text';
import { argumentsOf } from '../protocol/arguments';
import { runInRoot, showAnswer } from '../protocol/failures';
import { hasUnsavedChanges } from './run-target';
import type { Session } from '../session';

const acceptArguments = z.tuple([z.string(), z.array(z.string()).min(1), z.string().nullish()]);

/** LSP cannot ask for text. The user can reword the one that they choose in the config. */
const USUAL_REASONS = ['No input shows a difference', 'Tested elsewhere', 'Not worth a test'];

export function acceptGap(
  session: Session,
  commandArguments: unknown[],
  token: CancellationToken,
): Promise<AcceptOutcome> {
  return runInRoot(session, commandArguments[0], token, async (): Promise<AcceptOutcome> => {
    const [uri, ids, given] = argumentsOf(
      'acceptGap',
      acceptArguments,
      commandArguments,
      "a file's URI, the ids of its gaps, and a reason",
    );
    const { workspace, file } = session.roots.locate(uri);
    const reason = given ?? (await chooseReason(session));
    if (reason === undefined) return { status: 'stopped' };
    if (await hasUnsavedChanges(session, { workspace, file: CONFIG_FILE }))
      throw new Refusal(`${CONFIG_FILE} has unsaved changes.`, 'Save it, and accept the gap again.');
    const { length: gaps } = await workspace.results.accept(file, ids, reason);
    showAnswer(session, `Accepted ${plural(gaps, 'gap')} in ${CONFIG_FILE}.`);
    return { status: 'accepted', gaps };
  });
}

async function chooseReason({ connection }: Session): Promise<string | undefined> {
  const choices = USUAL_REASONS.map((title) => ({ title }));
  return (await connection.window.showInformationMessage('Why does this gap need no test?', ...choices))
    ?.title;
}
