// What a review needs of results.json, which can be a hundred times its size.
import * as z from 'zod';
import {
  foldGaps,
  replayLine,
  tally,
  UNJUDGED,
  unownedFunctions,
  worthOf,
  type FileResult,
  type GapResults,
} from '../../gaps';
import { placeSchema } from '../../health';
import { groupBy } from '../../group-by';
import { digest } from '../../text';

const digests = z.record(z.string(), z.string());

const fileSchema = z.object({
  path: z.string(),
  source: z.string(),
  /** Its place in `inputs`. */
  inputs: z.int(),
  gaps: z.array(z.object({ id: z.string(), worth: z.number(), place: placeSchema })),
  functions: z.array(
    z.object({
      name: z.string(),
      line: z.int(),
      unjudged: z.int(),
      undetected: z.int(),
      rejected: z.int(),
      pending: z.int(),
      pendingBecause: z.string().optional(),
      isUnowned: z.boolean(),
    }),
  ),
});

export const gapDigestSchema = z.object({
  files: z.array(fileSchema),
  inputs: z.array(digests),
  testFiles: digests,
  sourceFiles: z.array(z.string()),
});

export type GapDigest = z.infer<typeof gapDigestSchema>;

export function digestOf(results: GapResults): GapDigest {
  const inputs = [...new Set(Object.values(results.files).map((result) => result.inputs))];
  const unowned = groupBy(unownedFunctions(results), ({ file }) => [file]);
  const files = Object.entries(results.files).map(([path, result]) => ({
    path,
    source: digest(result.source),
    inputs: inputs.indexOf(result.inputs),
    gaps: gapsOf(result),
    functions: functionsOf(result, new Set(unowned.get(path)?.map(({ symbol }) => symbol))),
  }));
  return { files, inputs, testFiles: results.testFiles, sourceFiles: results.sourceFiles };
}

/** Those most worth closing first. */
function gapsOf(result: FileResult): GapDigest['files'][number]['gaps'] {
  const gaps = foldGaps(result).map((gap) => {
    const [mutant] = gap.mutants;
    const text = `${mutant.gap.class}: ${mutant.gap.directive}`;
    return {
      id: mutant.id,
      worth: worthOf(gap),
      place: { path: mutant.file, ...gap.location.start, text, replay: replayLine(mutant) },
    };
  });
  return gaps.toSorted((a, b) => b.worth - a.worth);
}

function functionsOf(
  { mutants, mutantCounts }: FileResult,
  unowned: Set<string>,
): GapDigest['files'][number]['functions'] {
  const counts = new Map(mutantCounts);
  const judged = groupBy(
    mutants.filter(({ reason }) => reason !== UNJUDGED.reason),
    ({ symbol }) => [symbol],
  );
  return Array.from(new Set([...counts.keys(), ...judged.keys()]), (name) => {
    const own = judged.get(name) ?? [];
    const { total, survived, unreached, rejected } = tally(own);
    const pending = own.filter(({ status, gap }) => status === 'Pending' && !gap);
    return {
      name,
      line: (own.find(({ gap }) => gap) ?? own[0])?.location.start.line ?? 1,
      unjudged: Math.max(0, (counts.get(name) ?? 0) - total),
      undetected: survived + unreached,
      rejected,
      pending: pending.length,
      pendingBecause: pending[0]?.reason,
      isUnowned: unowned.has(name),
    };
  });
}
