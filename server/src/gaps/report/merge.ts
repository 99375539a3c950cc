import { Refusal } from '../../refusal';
import { readTextIfPresent } from '../../text';
import type { GapRun } from '../model';
import { decodeResults } from './results-format';
import { replaceResults } from './store';
import { joinShards, type NamedResults } from './shards';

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
