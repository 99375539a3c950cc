// Accept Gap: finds out which gap is meant and why, and has the server write that into the config.
import { window, workspace } from 'vscode';
import type { AcceptOutcome } from '../../../shared/protocol';
import type { Server } from '../lsp/server';
import { asPlainText } from '../plain-text';
import { chooseGap } from './choose-gap';

const ACCEPTED_SHOWN_MS = 6000;

/** Without a URI, it takes the gap at the cursor. Without a reason, it asks for one. */
export async function acceptGap(
  server: Server,
  [uri, ids, givenReason]: unknown[],
  send: (commandArguments: unknown[]) => unknown,
): Promise<unknown> {
  const gap = uri === undefined ? await chooseGap(server, 'Accept') : [uri, ids];
  const reason = gap && (givenReason ?? (await askReason(server, gap)));
  if (!gap || reason === undefined) return { status: 'stopped' } satisfies AcceptOutcome;
  // The server edits the config on disk.
  await workspace.saveAll(false);
  const outcome = await send([...gap, reason]);
  if (outcome instanceof Object && 'status' in outcome && outcome.status === 'accepted')
    window.setStatusBarMessage('Accepted the gap in ts-oracle.json.', ACCEPTED_SHOWN_MS);
  return outcome;
}

/** Names the gap, as it may stand for mutants on other lines. */
async function askReason(server: Server, [uri, ids]: unknown[]): Promise<string | undefined> {
  const [gap] = (await server.running?.gapDetails(String(uri), Array.isArray(ids) ? ids : [])) ?? [];
  const others =
    gap && gap.mutants.length > 1 ? `, and ${gap.mutants.length - 1} more with the same cause` : '';
  return window.showInputBox({
    title: gap ? asPlainText(`Accept ${gap.title}${others}`) : 'Accept Gap',
    prompt: 'Why does this gap need no test? The reason is kept in ts-oracle.json.',
    ignoreFocusOut: true,
    validateInput: (text) => (text.trim() === '' ? 'Give a reason.' : undefined),
  });
}
