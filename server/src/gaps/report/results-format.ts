// results.json: the mutation testing report schema, with our own members added where it allows them.
import type { MutationTestResult } from 'mutation-testing-report-schema';
import * as z from 'zod';
import { version } from '../../../../package.json';
import { isComponentFile } from '../../files';
import { digest, Lines } from '../../text';
import { withSharedCauses } from '../gap';
import { MINOR_KINDS, STAKES, type Evidence, type GapResults, type ResultSet, type TestCase } from '../model';
import { whyStale } from './wording';

const FORMAT_VERSION = 1;
/** Part of the format: the `statusReason` that marks a mutant which a stopped run did not get to. */
export const NOT_JUDGED = 'The run ended before this mutant was judged.';

const position = z.object({ line: z.int(), column: z.int() });
const digests = z.record(z.string(), z.string());

const evidence = z
  .object({
    test: z.object({ file: z.string(), position: z.string(), titles: z.array(z.string()) }),
    testFile: z.string(),
    call: z.string(),
    assertion: z.object({ matcher: z.string(), file: z.string().optional(), ...position.partial().shape }),
    before: z.string(),
    after: z.string(),
    operands: z.array(z.object({ left: z.string(), right: z.string() })),
    outcome: z.boolean(),
    chance: z.string(),
    proof: z.string(),
    error: z.string(),
    owners: z.array(z.string()),
    matches: z.int(),
    unmeasured: z.boolean(),
  } satisfies Record<keyof Evidence, z.ZodType>)
  .partial();

const status = z.enum(['Killed', 'Timeout', 'Survived', 'NoCoverage', 'CompileError', 'Ignored', 'Pending']);

const storedGap = z.object({
  class: z.string(),
  directive: z.string(),
  step: z.string(),
  evidence,
  witness: z.object({ call: z.string(), original: z.string(), mutated: z.string() }).optional(),
  minor: z.enum(MINOR_KINDS).optional(),
  stake: z.enum(STAKES).optional(),
  cause: z.string().optional(),
  removedBy: z.array(z.string()).optional(),
  key: z.string().optional(),
});

const storedMutant = z.object({
  id: z.string(),
  mutatorName: z.string(),
  description: z.string(),
  symbol: z.string(),
  location: z.object({ start: position, end: position }),
  replacement: z.string(),
  status,
  statusReason: z.string().optional(),
  coveredBy: z.array(z.string()),
  killedBy: z.array(z.string()).optional(),
  gap: storedGap.optional(),
  accepted: z
    .object({ status, reason: z.string().optional(), gap: storedGap, hasMoved: z.boolean().optional() })
    .optional(),
});

const storedTest = z.object({
  id: z.string(),
  name: z.string(),
  position: z.string(),
  titles: z.array(z.string()),
});

const storedSet = z.object({
  files: z.record(
    z.string(),
    z.object({
      language: z.string(),
      source: z.string(),
      mutants: z.array(storedMutant),
      symbols: z.array(z.string()),
      mutantCounts: z.array(z.tuple([z.string(), z.int()])).default([]),
      inputs: z.string(),
    }),
  ),
  testFiles: z.record(z.string(), z.object({ tests: z.array(storedTest) })),
  tsOracle: z.object({
    /** Many files have the same inputs, so each set is stored once. */
    inputs: z.record(z.string(), digests),
    testImports: digests,
  }),
});

const stored = storedSet.extend({
  tsOracle: storedSet.shape.tsOracle.extend({
    format: z.literal(FORMAT_VERSION),
    sourceFiles: z.array(z.string()),
    leftOut: z.array(z.object({ file: z.string(), reason: z.string() })).optional(),
    setAside: z
      .array(
        z.object({
          file: z.string(),
          titles: z.array(z.string()),
          message: z.string(),
          isFlaky: z.boolean(),
          replay: z.string(),
        }),
      )
      .optional(),
    tests: z.array(z.string()).optional(),
    owners: z.array(
      z.object({ test: z.string(), path: z.string(), symbols: z.array(z.string()).optional() }),
    ),
    shard: z.object({ index: z.int(), count: z.int(), work: z.string(), complete: z.boolean() }).optional(),
    /** Apart from `files`, so that no other reader of the schema takes a stale verdict for a true one. */
    earlier: z.array(storedSet).optional(),
  }),
});

type StoredSet = z.infer<typeof storedSet>;

export type Report = z.infer<typeof stored> & MutationTestResult;

export function encodeResults(results: GapResults): Report {
  const { tsOracle, ...filesAndTests } = encodeSet(results);
  return {
    schemaVersion: '2',
    // The schema requires them, and viewers colour by them.
    thresholds: { high: 80, low: 60 },
    framework: { name: 'TS Oracle', version },
    ...filesAndTests,
    tsOracle: {
      format: FORMAT_VERSION,
      ...tsOracle,
      sourceFiles: results.sourceFiles,
      leftOut: results.leftOut.length > 0 ? results.leftOut : undefined,
      setAside: results.setAside?.length ? results.setAside : undefined,
      tests: results.tests,
      owners: results.ownerships,
      shard: results.shard,
      earlier: results.earlier?.length ? results.earlier.map(encodeSet) : undefined,
    },
  };
}

function encodeSet(results: ResultSet): StoredSet {
  const report: StoredSet = {
    files: {},
    testFiles: {},
    tsOracle: { inputs: {}, testImports: results.testFiles },
  };
  const testIds = new Map<string, string>();
  const idOf = ({ file, position: place, titles }: TestCase): string => {
    const key = `${place} ${file}`;
    const id = testIds.get(key) ?? String(testIds.size);
    if (!testIds.has(key))
      (report.testFiles[file] ??= { tests: [] }).tests.push({
        id,
        name: titles.join(' > ') || file,
        position: place,
        titles,
      });
    testIds.set(key, id);
    return id;
  };
  for (const [file, { source, symbols, mutantCounts, mutants, inputs }] of Object.entries(results.files)) {
    const inputsId = digest(JSON.stringify(inputs));
    report.tsOracle.inputs[inputsId] = inputs;
    report.files[file] = {
      language: isComponentFile(file) ? 'html' : /\.[cm]?tsx?$/.test(file) ? 'typescript' : 'javascript',
      source,
      symbols,
      mutantCounts,
      inputs: inputsId,
      mutants: withSharedCauses({ source, mutants }).map((mutant) => ({
        id: mutant.id,
        mutatorName: mutant.operator,
        description: mutant.label,
        symbol: mutant.symbol,
        location: mutant.location,
        replacement: mutant.replacement,
        // Only the viewer in index.html is given stale verdicts, and it has no other way to mark them.
        status: mutant.stale ? 'Pending' : mutant.status,
        statusReason: mutant.stale
          ? `Stale: ${whyStale(mutant.stale)}`
          : mutant.isUnjudged
            ? NOT_JUDGED
            : mutant.reason,
        coveredBy: mutant.coveredBy.map(idOf),
        killedBy: mutant.killedBy && [idOf(mutant.killedBy)],
        // In the schema's order of keys, so that merged shards give the bytes of one run.
        gap: storedMutant.shape.gap.parse(mutant.gap),
        accepted: storedMutant.shape.accepted.parse(mutant.accepted),
      })),
    };
  }
  return report;
}

/** Throws on text that is damaged or of another format. */
export function decodeResults(text: string): GapResults {
  const report = stored.parse(JSON.parse(text));
  const { owners, sourceFiles, leftOut = [], setAside, tests, shard, earlier } = report.tsOracle;
  return {
    ...decodeSet(report),
    leftOut,
    setAside,
    tests,
    ownerships: owners,
    sourceFiles,
    shard,
    earlier: earlier?.map(decodeSet),
  };
}

function decodeSet(report: StoredSet): ResultSet {
  const tests = new Map<string, TestCase>();
  for (const [file, entry] of Object.entries(report.testFiles))
    for (const { id, position: place, titles } of entry.tests)
      tests.set(id, { file, position: place, titles });
  const files: ResultSet['files'] = {};
  for (const [file, { language: _, inputs, ...result }] of Object.entries(report.files)) {
    const lines = new Lines(result.source);
    const mutants = result.mutants.map(
      ({ mutatorName, description, statusReason, coveredBy, killedBy, ...same }) => ({
        ...same,
        file,
        operator: mutatorName,
        label: description,
        span: lines.spanOf(same.location),
        reason: statusReason,
        isUnjudged: statusReason === NOT_JUDGED || undefined,
        coveredBy: coveredBy.flatMap((id) => tests.get(id) ?? []),
        killedBy: tests.get(killedBy?.[0] ?? ''),
      }),
    );
    files[file] = { ...result, mutants, inputs: report.tsOracle.inputs[inputs] ?? {} };
  }
  return { files, testFiles: report.tsOracle.testImports };
}
