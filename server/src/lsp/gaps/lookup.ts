// Finds the gaps that a request is about.
import { MessageType, type Range } from 'vscode-languageserver';
import * as z from 'zod';
import { ranked, type FoldedGap } from '../../gaps';
import type { JudgedGap } from '../../workspace';
import { pathOf, toLspRange, touches } from '../protocol/convert';
import { logFailure, showMessage } from '../protocol/failures';
import type { Located } from '../roots';
import type { Session } from '../session';

export const GAP_IS_GONE = ['That gap is no longer in the results.', 'Find gaps again.'] as const;

/** More than this many at one place would hide the one most worth closing. */
const MOST_AT_A_PLACE = 3;

const gapArguments = z.tuple([z.string(), z.array(z.string())]);

interface NamedGaps extends Located {
  uri: string;
  gaps: [JudgedGap, ...JudgedGap[]];
}

/** Reads the `[uri, mutantIds]` of a gap's command. */
export async function gapsNamed(session: Session, commandArguments: unknown): Promise<NamedGaps | undefined> {
  const [uri = '', ids = []] = gapArguments.safeParse(commandArguments).data ?? [];
  const located = await session.roots.showing(pathOf(uri));
  const [first, ...rest] = located?.workspace.results.judgedGaps(located.file, ids) ?? [];
  return located && first && { ...located, uri, gaps: [first, ...rest] };
}

export async function withGaps<Result>(
  session: Session,
  commandArguments: unknown,
  use: (named: NamedGaps) => Result | Promise<Result>,
): Promise<Result | undefined> {
  const named = await gapsNamed(session, commandArguments);
  if (!named) showMessage(session.connection, MessageType.Info, GAP_IS_GONE.join(' '));
  return named && use(named);
}

/** In an open document. Those most worth closing come first. */
export async function gapsAt(session: Session, uri: string, range: Range): Promise<FoldedGap[]> {
  const located = await session.roots.showing(pathOf(uri));
  const text = session.documents.get(uri)?.getText();
  if (!located || text === undefined) return [];
  const { workspace, file } = located;
  const gaps = await workspace.results
    .gapsIn(file, text)
    .catch((error: unknown) => logFailure(session.connection, workspace.root, error).then(() => []));
  return ranked(gaps.filter(({ location }) => touches(toLspRange(location), range))).slice(
    0,
    MOST_AT_A_PLACE,
  );
}
