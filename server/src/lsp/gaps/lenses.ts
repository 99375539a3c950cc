import {
  LSPErrorCodes,
  ResponseError,
  type CodeLens,
  type CodeLensParams,
  type Command,
} from 'vscode-languageserver';
import { showControls } from '../../../../shared/escape';
import { ServerCommand } from '../../../../shared/protocol';
import { doubtName, plainWitness, ranked, whyStale, witnessedIn, type FoldedGap } from '../../gaps';
import { isInPackages, isSourceFile } from '../../files';
import { groupBy } from '../../group-by';
import { plural, type Range } from '../../text';
import type { FunctionStatus } from '../../workspace';
import { pathOf, toLspRange } from '../protocol/convert';
import { logFailure } from '../protocol/failures';
import type { Session } from '../session';
import { describeCounts, gapTitle } from './wording';

export async function provideLenses(session: Session, { textDocument }: CodeLensParams): Promise<CodeLens[]> {
  const { uri } = textDocument;
  const located = await session.roots.showing(pathOf(uri));
  const text = session.documents.get(uri)?.getText();
  if (!session.settings.gaps.codeLens || !located || text === undefined) return [];
  const { workspace, file } = located;
  if (isInPackages(file) || !(isSourceFile(file) || (await workspace.results.hasResults(file)))) return [];

  const lenses = await Promise.all([
    workspace.results.functionsIn(file, text),
    workspace.results.gapsIn(file, text),
  ]).then(
    ([functions, gaps]) => [...functions.map((status) => functionLens(uri, status)), ...gapLenses(uri, gaps)],
    (error: unknown) => logFailure(session.connection, workspace.root, error).then(() => []),
  );
  if (session.documents.get(uri)?.getText() === text) return lenses;
  throw new ResponseError(LSPErrorCodes.ContentModified, 'The document has changed.');
}

function functionLens(uri: string, status: FunctionStatus): CodeLens {
  const run = (titles: string[], tooltip: string): CodeLens =>
    lensAt(status.location, {
      title: titles.join(' · '),
      tooltip,
      command: ServerCommand.findGaps,
      // The name still finds the function after the save before a run has reformatted the file.
      arguments: [uri, toLspRange(status.location), status.name],
    });
  const purpose = `Find the changes to ${showControls(status.name)} that no test would notice`;

  if (status.state === 'unjudged') return run(['Find gaps'], purpose);
  if (status.state === 'stale') return run([`Stale: ${whyStale(status.stale)}`, 'Find gaps again'], purpose);
  if (status.state === 'judged') {
    return run(
      [...describeCounts(status.counts), 'Find gaps again'],
      status.pendingReasons.map(showControls).join('\n') || purpose,
    );
  }
  const progress =
    status.state === 'starting' ? 'Starting' : `Judged ${status.done} of ${plural(status.total, 'mutant')}`;
  return lensAt(status.location, { title: `${progress}… · Stop`, command: ServerCommand.stop });
}

/** One lens for each unreached region, and one for all the other gaps that start on a line, named after the one most worth closing. */
function gapLenses(uri: string, gaps: readonly FoldedGap[]): CodeLens[] {
  const groups = groupBy(gaps, (gap) => [gap.kind === 'unreached' ? gap : gap.location.start.line]);
  return [...groups.values()].flatMap((group) => {
    const inOrder = ranked(group);
    const [first] = inOrder;
    if (!first) return [];
    const stale = group.flatMap((gap) => (gap.stale ? doubtName(gap.stale) : [])).slice(0, 1);
    const more = group.length > 1 ? [`+${group.length - 1} more`] : [];
    const witnessed = witnessedIn(first);
    const lead = first.kind === 'unreached' ? 'unreached: ' : '';
    const titles = witnessed
      ? [lead + plainWitness(witnessed), ...more, 'Add test']
      : [gapTitle(first), ...more];
    return lensAt(group[0]?.location ?? first.location, {
      title: [...stale, ...titles].join(' · '),
      tooltip: inOrder.map(({ mutants }) => showControls(mutants[0].gap.directive)).join('\n\n'),
      command: witnessed ? ServerCommand.closeGap : ServerCommand.showGap,
      arguments: [uri, inOrder.map(({ mutants }) => mutants[0].id)],
    });
  });
}

/** A lens must not span lines. */
function lensAt({ start, end }: Range, command: Command): CodeLens {
  const range = toLspRange({ start, end: end.line === start.line ? end : start });
  return { range, command: { ...command, title: showControls(command.title) } };
}
