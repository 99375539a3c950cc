// Writes accepted gaps into the config.
import path from 'node:path';
import { CONFIG_FILE, parseConfig, type AcceptedGap } from '../../config';
import { Refusal } from '../../refusal';
import { editJsonFile, withItem, withValue } from '../../storage';
import { acceptedGaps, allGaps, type JudgedText } from '../gap';
import type { FoldedGap } from '../model';
import { gapLabel } from '../report/wording';

const LIST = ['gaps', 'accepted'];

/** The gap of each id, which may be that of any of its mutants. */
export function gapsToAccept(texts: readonly JudgedText[], ids: readonly string[]): FoldedGap[] {
  const gaps = texts.flatMap((text) => [...allGaps(text), ...acceptedGaps(text)]);
  const named = ids.map((id) => {
    const gap = gaps.find(({ mutants }) => mutants.some((mutant) => mutant.id === id));
    if (gap) return gap;
    const mutant = texts.flatMap(({ mutants }) => mutants).find((other) => other.id === id);
    throw mutant
      ? new Refusal(`The mutant ${id} is ${mutant.status}, and so no gap.`, 'Accept only what "gaps" lists.')
      : new Refusal(
          `The stored results have no mutant "${id}".`,
          'Run "ts-oracle gaps", and give an id that it lists.',
        );
  });
  return [...new Set(named)];
}

/** A gap that is accepted already gets the new reason. */
export async function recordAccepted(root: string, gaps: FoldedGap[], given: string): Promise<AcceptedGap[]> {
  const reason = given.trim();
  if (reason === '') throw new Refusal('The reason is empty.', 'Say why this gap needs no test.');
  const entries = gaps.map((gap) => entryFor(gap, reason));
  await editJsonFile(path.join(root, CONFIG_FILE), (text) => entries.reduce(withEntry, text));
  return entries;
}

function entryFor(gap: FoldedGap, reason: string): AcceptedGap {
  const [{ id, file, symbol }] = gap.mutants;
  if (gap.kind === 'unapplied')
    throw new Refusal(
      `The mutant ${id} is one of your own, and does not apply.`,
      `Correct or remove it in ${CONFIG_FILE}.`,
    );
  const mutants = gap.mutants.flatMap((mutant) => mutant.gap?.key ?? []);
  if (mutants.length < gap.mutants.length)
    throw new Refusal(
      `The results for ${file} are from an earlier release.`,
      'Find its gaps again, and then accept.',
    );
  // The lines of a region would soon be out of date.
  const change = gap.kind === 'unreached' ? `unreached: ${gap.mutants[0].label}` : gapLabel(gap);
  return { file, function: symbol || undefined, change, reason, mutants };
}

function withEntry(text: string, entry: AcceptedGap): string {
  const others = parseConfig(text).gaps.accepted ?? [];
  const same = others.flatMap(({ file, mutants }, at) =>
    file === entry.file && mutants.some((key) => entry.mutants.includes(key)) ? [at] : [],
  );
  const known = new Set(same.flatMap((at) => others[at]?.mutants ?? []));
  const mutants = entry.mutants.filter((key) => !known.has(key));
  const updated = same.reduce((edited, at) => withValue(edited, [...LIST, at, 'reason'], entry.reason), text);
  return mutants.length > 0 ? withItem(updated, LIST, { ...entry, mutants }) : updated;
}
