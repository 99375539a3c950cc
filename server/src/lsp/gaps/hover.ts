import type { Command, HoverParams } from 'vscode-languageserver';
import {
  classNamed,
  diffOf,
  othersOf,
  testName,
  whyStale,
  witnessedIn,
  plainWitness,
  type Evidence,
  type FoldedGap,
  NAMED_OWNERS,
} from '../../gaps';
import { firstOf, plural } from '../../text';
import type { JudgedGap } from '../../workspace';
import { toLspRange } from '../protocol/convert';
import { gapActions } from './actions';
import { gapsAt, gapsNamed } from './lookup';
import { hoverMarkup, type HoverSection, type Markup } from '../protocol/markup';
import type { Session } from '../session';
import { className } from './wording';

const NAMED_MUTANTS = 4;

/** The evidence for each gap under the pointer. The project's text only ever appears as code. */
export async function gapHover(
  session: Session,
  { textDocument, position }: HoverParams,
): Promise<HoverSection[]> {
  if (!session.settings.gaps.hover) return [];
  const { uri } = textDocument;
  const placed = await gapsAt(session, uri, { start: position, end: position });
  const [first] = placed;
  const named = await gapsNamed(session, [uri, placed.map(({ mutants }) => mutants[0].id)]);
  if (!first || !named) return [];
  return named.gaps.map((judged) => {
    const [{ id }] = judged.gap.mutants;
    const stale = placed.find(({ mutants }) => mutants.some((mutant) => mutant.id === id))?.stale;
    return { range: toLspRange(first.location), paragraphs: blocksFor(session, uri, judged, stale) };
  });
}

function blocksFor(session: Session, uri: string, judged: JudgedGap, stale: FoldedGap['stale']): string[] {
  const { settings } = session;
  const markup = hoverMarkup(session);
  const { block, code, sentence, strong } = markup;
  const { source, gap, owners } = judged;
  const [mutant] = gap.mutants;
  const witnessed = witnessedIn(gap);
  const rows = {
    [stale?.kind === 'provisional' ? 'Provisional' : 'Stale']: stale && code(whyStale(stale)),
    Witness: witnessed && code(plainWitness(witnessed)),
    ...rowsOf(mutant.gap.evidence, markup),
    'Same cause': firstOf(
      othersOf(gap).map(({ label }) => code(label)),
      NAMED_MUTANTS,
    ).join(', '),
    'Run by': mutant.coveredBy.length > 0 ? plural(mutant.coveredBy.length, 'test') : undefined,
    [owners.length > 1 ? 'Owners' : 'Owner']: firstOf(owners.map(code), NAMED_OWNERS).join(', '),
  };
  return [
    `${strong(className(gap))}: ${classNamed(mutant.gap.class)?.legend ?? ''}`,
    // Near the top, as a long hover is cut off.
    ...(settings.ownClient ? [gapActions(session, uri, gap).map(commandLink).join(' · ')] : []),
    // An editor shows the message of a diagnostic in the same hover.
    ...(settings.gaps.diagnostics ? [] : [sentence(mutant.gap.directive)]),
    ...(['survivor', 'weak-kill'].includes(gap.kind) ? [block('diff', diffOf(source, mutant))] : []),
    Object.entries(rows)
      .flatMap(([name, value]) => (value ? `- ${name}: ${value}` : []))
      .join('\n'),
  ];
}

function rowsOf(evidence: Evidence, { code, sentence }: Markup): Record<string, string | undefined> {
  const { test, assertion, operands, outcome, matches } = evidence;
  const asCode = (text: string | undefined): string | undefined => text && code(text);
  const place = assertion?.file === undefined ? '' : ` at ${code(`${assertion.file}:${assertion.line}`)}`;
  return {
    Test: test && code(testName(test)),
    Assertion: assertion && code(assertion.matcher) + place,
    'Without the change': asCode(evidence.before),
    'With it': asCode(evidence.after),
    Operands: operands?.map(({ left, right }) => `${code(left)} and ${code(right)}`).join('; '),
    'Only outcome': outcome === undefined ? undefined : code(String(outcome)),
    Proof: evidence.proof && sentence(evidence.proof),
    Error: asCode(evidence.error),
    'Source of randomness': asCode(evidence.chance),
    'Function to call': asCode(evidence.call),
    'Test file': asCode(evidence.testFile),
    Matches: matches?.toString(),
  };
}

function commandLink({ title, command, arguments: commandArguments }: Command): string {
  // VS Code decodes the query twice, which would spoil the escapes in a URI. A bracket would end the link.
  const json = JSON.stringify(commandArguments).replace(
    /[%()]/g,
    (mark) => `\\u00${mark.charCodeAt(0).toString(16)}`,
  );
  return `[${title}](command:${command}?${encodeURIComponent(json)})`;
}
