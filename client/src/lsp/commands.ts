import { env, window } from 'vscode';
import { ServerCommand } from '../../../shared/protocol';
import type { Asker } from '../ask';
import { setContext } from '../context';
import type { CommandOverride } from './connection';
import type { Server } from './server';
import { acceptGap } from '../gaps/accept';
import type { GapCloser } from '../gaps/closer';
import type { GapFinder } from '../gaps/finder';
import type { GapViewer } from '../gaps/viewer';
import { GapRow } from '../gaps/view';
import { notify } from '../notify';

const COPIED_SHOWN_MS = 4000;

interface Features {
  server: Server;
  finder: GapFinder;
  viewer: GapViewer;
  closer: GapCloser;
  asker: Asker;
}

/** What the extension adds when a lens, a link, a button or a script runs one of the server's commands. */
export async function runServerCommand(
  { server, finder, viewer, closer, asker }: Features,
  ...[command, given, next]: Parameters<CommandOverride>
): Promise<unknown> {
  if (command === ServerCommand.findGaps || command === ServerCommand.findGapsSince)
    return finder.at(command, given);
  if (command === ServerCommand.checkChangesIn) return next(command, given);
  if (command === ServerCommand.answer) return asker.answer(given[0], given[1]);
  // A menu passes the editor's URI, which is of no use to the server.
  if (command === ServerCommand.stop) return next(command, []);

  const [uri, ids] = given[0] instanceof GapRow ? given[0].commandArguments : given;
  if (given.length > 0 && !uri)
    return notify('info', 'The Gaps view changed during that click. Click again.');
  // The editor does not tell the walkthrough of a command that a lens runs.
  if (uri) setContext('sawGap');
  if (command === ServerCommand.acceptGap)
    return acceptGap(server, [uri, ids, given[2]], (all) => next(command, all));
  if (command === ServerCommand.closeGap) return closer.closeGap(uri, ids);
  if (command === ServerCommand.showGap) return viewer.show(uri, ids);
  if (command === ServerCommand.showDiff) return viewer.showDiff(uri, ids);
  if (command === ServerCommand.judgeAgain) return finder.at(command, [uri, ids]);
  const answer: unknown = await next(command, [uri, ids]);
  if (command === ServerCommand.copyPrompt && typeof answer === 'string') {
    await env.clipboard.writeText(answer);
    window.setStatusBarMessage('Copied the gap as a prompt.', COPIED_SHOWN_MS);
  }
  return answer;
}
