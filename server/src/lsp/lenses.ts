import {
  LSPErrorCodes,
  ResponseError,
  type CodeLens,
  type CodeLensParams,
  type Command,
} from 'vscode-languageserver';
import { ServerCommand } from '../../../shared/protocol';
import { nameRegion, plural } from '../gaps';
import { isInPackages, isSourceFile, type Range } from '../source';
import type { FunctionStatus, PlacedGap } from '../workspace';
import { pathOf, toLspRange } from './convert';
import { logFailure } from './failures';
import type { Session } from './session';
import { describeCounts, whyStale } from './wording';

/** How many characters of labels a lens holds before the rest fold into "+2 more". */
const LABELS_WIDTH = 70;
/** With wide spaces, or it would read as one more operator. */
const LABEL_SEPARATOR = '\u2003·\u2003';

export async function provideLenses(session: Session, { textDocument }: CodeLensParams): Promise<CodeLens[]> {
  const { uri } = textDocument;
  const located = await session.roots.showing(pathOf(uri));
  const text = session.documents.get(uri)?.getText();
  if (!session.settings.gaps.codeLens || !located || text === undefined) return [];
  const { workspace, file } = located;
  if (isInPackages(file) || !(isSourceFile(file) || (await workspace.hasResults(file)))) return [];

  const lenses = await Promise.all([workspace.functionsIn(file, text), workspace.gapsIn(file, text)]).then(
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
  const purpose = `Find the changes to ${status.name} that no test would notice`;

  if (status.state === 'unjudged') return run(['Find gaps'], purpose);
  if (status.state === 'stale') return run([`Stale: ${whyStale(status.stale)}`, 'Find gaps again'], purpose);
  if (status.state === 'judged') {
    return run([...describeCounts(status), 'Find gaps again'], status.reasons.join('\n') || purpose);
  }
  const progress =
    status.state === 'starting' ? 'Starting' : `Judged ${status.done} of ${plural(status.total, 'mutant')}`;
  return lensAt(status.location, { title: `${progress}… · Stop`, command: ServerCommand.stop });
}

/** One lens for each unreached region, and one for all the survivors that start on a line. */
function gapLenses(uri: string, gaps: readonly PlacedGap[]): CodeLens[] {
  const groups = new Map<PlacedGap | number, PlacedGap>();
  for (const gap of gaps) {
    const key = gap.kind === 'survivor' ? gap.location.start.line : gap;
    const first = groups.get(key);
    const stale = first?.stale ?? gap.stale;
    groups.set(key, first ? { ...first, stale, mutants: [...first.mutants, ...gap.mutants] } : gap);
  }
  return Array.from(groups.values(), (gap) =>
    lensAt(gap.location, {
      title: (gap.stale ? 'stale · ' : '') + gapTitle(gap),
      tooltip: gap.kind === 'survivor' ? 'Show the diff and the tests that ran it' : 'Show the changes',
      command: ServerCommand.showGap,
      arguments: [uri, gap.mutants.map(({ id }) => id)],
    }),
  );
}

function gapTitle(gap: PlacedGap): string {
  if (gap.kind === 'unreached') return `unreached: no test runs ${nameRegion(gap)}`;
  // The shortest changes, such as a boundary, say the most in the least room.
  const labels = gap.mutants.map(({ label }) => label).toSorted((a, b) => a.length - b.length);
  const shown = labels.filter((_, at) => at === 0 || labels.slice(0, at + 1).join('').length <= LABELS_WIDTH);
  if (shown.length < labels.length) shown.push(`+${labels.length - shown.length} more`);
  return `${labels.length > 1 ? `${labels.length} ` : ''}survived: ${shown.join(LABEL_SEPARATOR)}`;
}

/** A lens must not span lines. */
function lensAt({ start, end }: Range, command: Command): CodeLens {
  return { range: toLspRange({ start, end: end.line === start.line ? end : start }), command };
}
