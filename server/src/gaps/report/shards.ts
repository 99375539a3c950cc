// Splits one run among machines, and joins the parts again.
import { isDeepStrictEqual } from 'node:util';
import { version } from '../../../../package.json';
import { Refusal } from '../../refusal';
import { digest, readTextIfPresent } from '../../text';
import type { FileResult, GapRequest, GapResults, GapRun, Shard } from '../model';
import type { FilePlan } from '../plan/plan-file';
import { decodeResults } from './results-format';
import { replaceResults } from './store';
import { testName } from './wording';

/**
 * The shard, from 1, of the mutant at a position in its file. Neighbours have about the same cost, so they are
 * assigned round-robin. A measured cost would give each machine a different split.
 */
export function shardOf(file: string, position: number, count: number): number {
  return ((Number.parseInt(digest(file).slice(0, 8), 16) + position) % count) + 1;
}

/** A digest of the whole run's mutants and options. */
export function workDigest(plans: readonly FilePlan[], { strict, types, tests }: GapRequest): string {
  const ids = plans.flatMap(({ mutants }) => mutants.map(({ mutant }) => mutant.id));
  return digest(JSON.stringify([version, Boolean(strict), Boolean(types), tests, ids]));
}

interface NamedResults {
  name: string;
  results: GapResults;
}

/** Joins the `results.json` of all shards of a run, and writes the reports that one run would have. */
export async function mergeShards(root: string, files: string[], out?: string): Promise<GapRun> {
  const results = joinShards(await Promise.all(files.map(readResults)));
  return { results, stopped: false, notes: [], reports: await replaceResults(root, out, results) };
}

async function readResults(name: string): Promise<NamedResults> {
  const fix = 'Name the results.json that "gaps --shard I/N" wrote.';
  const text = await readTextIfPresent(name);
  if (text === undefined) throw new Refusal(`${name} is not a file.`, fix);
  try {
    return { name, results: decodeResults(text) };
  } catch {
    throw new Refusal(`${name} is damaged, of a later release, or does not hold results of TS Oracle.`, fix);
  }
}

/** What one run on everything would have found. */
function joinShards(given: readonly NamedResults[]): GapResults {
  const shards = given.map(asShard).toSorted((a, b) => a.index - b.index);
  const [first] = shards;
  if (!first) throw new Refusal('There is nothing to merge.', 'Name the results.json of each shard.');
  for (const shard of shards) refuseOtherContent(first, shard);
  for (let index = 1; index <= first.count; index++) {
    const [one, another] = shards.filter((shard) => shard.index === index);
    const name = `${index}/${first.count}`;
    if (!one)
      throw new Refusal(
        `Shard ${name} is missing.`,
        `Run "gaps --shard ${name}", and name its results.json too.`,
      );
    if (another)
      throw new Refusal(`${one.name} and ${another.name} are both shard ${name}.`, 'Name each shard once.');
  }
  const files = { ...first.results.files };
  for (const [file, result] of Object.entries(files))
    files[file] = { ...result, mutants: interleaved(file, shards) };
  const failing = shards.flatMap(({ results }) => results.setAside ?? []);
  const setAside = [...new Map(failing.map((test) => [testName(test), test])).values()];
  return { ...first.results, files, setAside, shard: undefined };
}

function asShard({ name, results }: NamedResults): NamedResults & Shard {
  const { shard } = results;
  if (!shard)
    throw new Refusal(`${name} is not from a shard.`, 'Name only the results of "gaps --shard I/N".');
  if (!shard.complete)
    throw new Refusal(
      `${name} is from a run that did not end.`,
      `Run "gaps --shard ${shard.index}/${shard.count}" again.`,
    );
  return { name, results, ...shard };
}

function refuseOtherContent(one: NamedResults & Shard, other: NamedResults & Shard): void {
  const lead = `${one.name} and ${other.name}`;
  if (one.count !== other.count)
    throw new Refusal(
      `${lead} are from splits into ${one.count} and ${other.count}.`,
      'Give each shard the same N.',
    );
  const [ours, theirs] = [contentOf(one.results), contentOf(other.results)];
  const differing = [...ours.keys(), ...theirs.keys()].find((file) => ours.get(file) !== theirs.get(file));
  if (
    one.work === other.work &&
    differing === undefined &&
    isDeepStrictEqual(one.results.testFiles, other.results.testFiles)
  )
    return;
  throw new Refusal(
    `${lead} are of other content: they differ in ${differing ?? 'their tests, their options or the version of TS Oracle'}.`,
    'Run every shard on the same commit, with the same arguments.',
  );
}

function contentOf({ files }: GapResults): Map<string, string> {
  return new Map([
    ...Object.values(files).flatMap(({ inputs }) => Object.entries(inputs)),
    ...Object.entries(files).map(([file, { source }]): [string, string] => [file, digest(source)]),
  ]);
}

function interleaved(file: string, shards: readonly NamedResults[]): FileResult['mutants'] {
  const perShard = shards.map(({ results }) => results.files[file]?.mutants.toReversed() ?? []);
  const total = perShard.reduce((sum, own) => sum + own.length, 0);
  return Array.from(
    { length: total },
    (_, position) => perShard[shardOf(file, position, perShard.length) - 1]?.pop() ?? [],
  ).flat();
}
