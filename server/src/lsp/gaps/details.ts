// What a click on a gap's lens shows.
import path from 'node:path';
import { MessageType, Range } from 'vscode-languageserver';
import type { GapDetails } from '../../../../shared/protocol';
import { diffOf, gapLabel, plainStep, testName } from '../../gaps';
import { applyEdits } from '../../text';
import type { JudgedGap } from '../../workspace';
import { toLspRange, uriOf } from '../protocol/convert';
import { showMessage } from '../protocol/failures';
import { gapActions } from './actions';
import { gapsNamed, withGaps } from './lookup';
import type { Session } from '../session';
import { className } from './wording';

/** How many tests a message names. */
const NAMED_TESTS = 5;

export async function gapDetails(session: Session, uri: string, ids: string[]): Promise<GapDetails[]> {
  const named = await gapsNamed(session, [uri, ids]);
  if (!named) return [];
  const { workspace, gaps } = named;
  const places = await workspace.placeTests(gaps.flatMap(({ gap }) => gap.mutants[0].coveredBy));
  return gaps.map(({ source, gap }) => ({
    kind: gap.kind,
    title: `${className(gap)}: ${gapLabel(gap)}`,
    step: plainStep(gap.mutants[0].gap),
    source,
    mutants: gap.mutants.map(({ id, label, span, location, replacement }) => ({
      id,
      label,
      range: toLspRange(location),
      mutated: applyEdits(source, [{ ...span, text: replacement }]),
    })),
    tests: gap.mutants[0].coveredBy.map((test) => {
      const place = places.get(test);
      return {
        name: test.titles.join(' › '),
        file: test.file,
        uri: uriOf(path.join(workspace.root, test.file)),
        range: place ? toLspRange(place) : Range.create(0, 0, 0, 0),
      };
    }),
    actions: gapActions(session, uri, gap),
  }));
}

/** For a client that has no view of its own for a gap. */
export function showGap(session: Session, commandArguments: unknown): Promise<void> {
  return withGaps(session, commandArguments, ({ gaps }) =>
    showMessage(
      session.connection,
      MessageType.Info,
      gaps.flatMap((gap) => ['', ...inPlainText(gap)]).slice(1),
    ),
  );
}

function inPlainText({ source, gap: { kind, mutants } }: JudgedGap): string[] {
  const [mutant] = mutants;
  const names = mutant.coveredBy.slice(0, NAMED_TESTS).map(testName);
  const more = mutant.coveredBy.length - names.length;
  return [
    ...(kind === 'unapplied' ? [] : diffOf(source, mutant).replaceAll('\t', '  ').split('\n')),
    mutant.gap.directive,
    ...names.map((name) => `  ${name}`),
    ...(more > 0 ? [`  and ${more} more`] : []),
  ];
}
