import { ErrorCodes, ResponseError } from 'vscode-languageserver/node';
import { ServerCommand } from '../../../shared/protocol';
import { copyPrompt, openOwner } from './gaps/actions';
import { showGap } from './gaps/details';
import { answerQuery } from './query/queries';
import { resolveTarget, targetOfChanges, targetOfGap } from './gaps/run-target';
import type { Services } from './services';
import type { Session } from './session';

export function handleCommands(session: Session, { publisher, runs, health, changeChecks }: Services): void {
  session.connection.onExecuteCommand(({ command, arguments: given }, token, progress) => {
    const commandArguments: unknown[] = Array.isArray(given) ? given : [];
    // Publishes the diagnostics before the response, so that a caller finds them complete.
    const run = (resolve: typeof resolveTarget): Promise<unknown> =>
      runs
        .findGaps(() => resolve(session, commandArguments), token, progress)
        .finally(() => publisher.flush());
    switch (command) {
      case ServerCommand.findGaps:
        return run(resolveTarget);
      case ServerCommand.findGapsSince:
        return run(targetOfChanges);
      case ServerCommand.judgeAgain:
        return run(targetOfGap);
      case ServerCommand.showGap:
      case ServerCommand.showDiff:
        return showGap(session, commandArguments);
      case ServerCommand.openOwner:
        return openOwner(session, commandArguments);
      case ServerCommand.copyPrompt:
        return copyPrompt(session, commandArguments);
      case ServerCommand.checkChangesIn:
        return changeChecks.checkChanges(commandArguments, token);
      case ServerCommand.review:
        return health.review(commandArguments, token);
      case ServerCommand.approve:
        return health.approve(commandArguments, token);
      case ServerCommand.reject:
        return health.reject(commandArguments, token);
      case ServerCommand.answer:
        return answerQuery(session, commandArguments, token);
      case ServerCommand.stop:
        return runs.stopAll();
      default:
        throw new ResponseError(ErrorCodes.InvalidParams, `There is no command "${command}".`);
    }
  });
}
