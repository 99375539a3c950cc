import { ErrorCodes, ResponseError } from 'vscode-languageserver/node';
import { ServerCommand } from '../../../shared/protocol';
import { acceptGap } from './gaps/accept';
import { copyPrompt, openOwner } from './gaps/actions';
import { closeGap } from './gaps/close';
import { showGap } from './gaps/details';
import * as health from './health/commands';
import { answerQuery } from './query/queries';
import { resolveTarget, targetOfChanges, targetOfGap } from './gaps/run-target';
import type { Services } from './services';
import type { Session } from './session';

type CommandId = (typeof ServerCommand)[keyof typeof ServerCommand];

export function handleCommands(session: Session, { publisher, runs, changeChecks }: Services): void {
  session.connection.onExecuteCommand(({ command, arguments: sent }, token, progress) => {
    const given: unknown[] = Array.isArray(sent) ? sent : [];
    // Publishes the diagnostics before the response, so that a caller finds them complete.
    const run = (resolve: typeof resolveTarget): Promise<unknown> =>
      runs.findGaps(() => resolve(session, given), token, progress).finally(() => publisher.flush());
    const handlers: Record<CommandId, () => unknown> = {
      [ServerCommand.findGaps]: () => run(resolveTarget),
      [ServerCommand.findGapsSince]: () => run(targetOfChanges),
      [ServerCommand.judgeAgain]: () => run(targetOfGap),
      [ServerCommand.showGap]: () => showGap(session, given),
      [ServerCommand.showDiff]: () => showGap(session, given),
      [ServerCommand.openOwner]: () => openOwner(session, given),
      [ServerCommand.copyPrompt]: () => copyPrompt(session, given),
      [ServerCommand.closeGap]: () => closeGap(session, runs, given, { token, progress }),
      [ServerCommand.acceptGap]: () => acceptGap(session, given, token).finally(() => publisher.flush()),
      [ServerCommand.checkChangesIn]: () => changeChecks.checkChanges(given, token),
      [ServerCommand.review]: () => health.review(session, given, token),
      [ServerCommand.approve]: () => health.approve(session, runs, given, token),
      [ServerCommand.reject]: () => health.reject(session, given, token),
      [ServerCommand.answer]: () => answerQuery(session, given, token),
      [ServerCommand.stop]: () => runs.stopAll(),
    };
    const handler = new Map(Object.entries(handlers)).get(command);
    if (!handler) throw new ResponseError(ErrorCodes.InvalidParams, `There is no command "${command}".`);
    return handler();
  });
}
