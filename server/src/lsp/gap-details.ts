import path from 'node:path';
import { MessageType, Range } from 'vscode-languageserver';
import * as z from 'zod';
import type { GapDetails } from '../../../shared/protocol';
import { diffOf, testName } from '../gaps';
import { applyEdits } from '../source';
import { pathOf, toLspRange, uriOf } from './convert';
import { showMessage } from './failures';
import type { Session } from './session';

const showGapArguments = z.tuple([z.string(), z.array(z.string())]);

/** How many tests a message names. */
const NAMED_TESTS = 5;

export async function gapDetails(session: Session, uri: string, ids: string[]): Promise<GapDetails | null> {
  const located = await session.roots.showing(pathOf(uri));
  const gap = located?.workspace.judgedGap(located.file, ids);
  if (!located || !gap) return null;
  const { workspace } = located;
  const places = await workspace.placeTests(gap.mutants.flatMap(({ coveredBy }) => coveredBy));
  const mutants = gap.mutants.map(
    ({ id, label, operator, span, location, replacement, status, coveredBy }) => ({
      id,
      label,
      operator,
      range: toLspRange(location),
      mutated: applyEdits(gap.source, [{ ...span, text: replacement }]),
      reached: status !== 'NoCoverage',
      tests: coveredBy.map((test) => {
        const place = places.get(test);
        return {
          name: test.titles.join(' › '),
          file: test.file,
          uri: uriOf(path.join(workspace.root, test.file)),
          range: place ? toLspRange(place) : Range.create(0, 0, 0, 0),
        };
      }),
    }),
  );
  return { source: gap.source, mutants };
}

/** A click on a gap's lens, in a client that has no view of its own for it. */
export async function showGap(session: Session, commandArguments: unknown): Promise<void> {
  const [uri = '', ids = []] = showGapArguments.safeParse(commandArguments).data ?? [];
  const located = await session.roots.showing(pathOf(uri));
  const gap = located?.workspace.judgedGap(located.file, ids);
  const paragraphs = gap?.mutants.map((mutant) => {
    const names = mutant.coveredBy.slice(0, NAMED_TESTS).map(testName);
    const more = mutant.coveredBy.length - names.length;
    const tests = [...names, ...(more > 0 ? [`and ${more} more`] : [])].map((name) => `\n  ${name}`).join('');
    const verdict =
      mutant.status === 'NoCoverage' ? 'No test runs this code.' : `The tests pass with it.${tests}`;
    return `${diffOf(gap.source, mutant)}\n${verdict}`;
  });
  const message = paragraphs?.join('\n\n') ?? 'That gap is no longer in the results. Find gaps again.';
  showMessage(session.connection, MessageType.Info, message);
}
