// The search that the three `duplicate/` rules share, so that a larger duplicate hides the smaller ones inside it.
import { isConfigFile, isDeclarationFile, isTestFile } from '../../files';
import { groupBy } from '../../group-by';
import { digest } from '../../text';
import type { ProjectChange } from '../change/change';
import { languageOf } from '../languages';
import type { ChangeReport } from '../rule';
import { getOrAdd } from '../../get-or-add';
import { add, AddedCode } from './added-code';
import { identicalFiles } from './identical-files';
import { pack, rangeOf, sizeOf, type TokenRange, type Tokens } from './tokens';
import { findCopies, samplesIn, type Copy } from './copies';

type Kind = 'body' | 'region';
type Duplicate = ChangeReport<'copy'> & { kind: Kind };

/** Folders of translations and of benchmarks, whose files are variants of each other. */
const VARIANTS = /(?:^|\/)(?:locales?|i18n|translations|bench(?:es|marks?)?)\//;
/** A range that repeats within its file and has fewer distinct tokens than this is taken for a data table. */
const LEAST_VARIETY = 12;

const found = new WeakMap<ProjectChange, Promise<Duplicate[]>>();

/** Files in which repetition is normal. */
export function mayRepeat(file: string): boolean {
  const byLanguage = languageOf(file)?.mayRepeat?.(file) ?? (isConfigFile(file) || isDeclarationFile(file));
  return byLanguage || isTestFile(file) || VARIANTS.test(file);
}

export async function duplicatesOf(change: ProjectChange, kind: Kind): Promise<ChangeReport<'copy'>[]> {
  const all = await getOrAdd(found, change, () => findDuplicates(change));
  return all.filter((duplicate) => duplicate.kind === kind);
}

async function findDuplicates(change: ProjectChange): Promise<Duplicate[]> {
  const [file, body, region] = ['file', 'body', 'region'].map((kind) =>
    change.scope.settings.rules.get(`duplicate/${kind}`),
  );
  const limits = { body: body?.limit ?? Infinity, region: region?.limit ?? Infinity };
  const whole = new Set(file ? identicalFiles(change, file).map(({ path }) => path) : []);
  const counts = (path: string): boolean =>
    !whole.has(path) && Boolean(body?.appliesTo(path) || region?.appliesTo(path));
  const changed = new Set(change.changedCode);
  const seeds = new Map<string, Iterable<number>>(
    [...changed].filter(counts).map((path) => [path, newSamplesIn(change, path)]),
  );
  for (const path of change.listed.filter(counts)) seeds.set(path, samplesIn(change.after, path));

  const { copies, tokens } = await findCopies(
    change.after,
    seeds,
    Math.min(limits.body, limits.region),
    counts,
  );
  const added = copies.some(({ path }) => changed.has(path)) ? await AddedCode.of(change) : undefined;
  // The newer of two copies is the one with new code around it, or else the later one.
  const dated = copies
    .map((copy) => ({ copy, newness: Number(added?.isNewAround(copy) ?? false) }))
    .toReversed()
    .toSorted((a, b) => b.newness - a.newness)
    .map(({ copy }) => ({ ...copy, introduced: added?.claim(copy) ?? false }));
  return withoutMirrors(dated).flatMap((copy) => {
    const [own, other] = [tokens.get(copy.path), tokens.get(copy.counterpart.path)];
    return own && other
      ? partsOf(copy, own, other, limits).map((part) => report(copy, part, own, other))
      : [];
  });
}

/** Only a sample that occurs more often than before can lead to a copy that the change added. */
function newSamplesIn(change: ProjectChange, path: string): number[] {
  const tally = add(
    add(new Map(), samplesIn(change.after, path), 1),
    samplesIn(change.before, change.formerOf(path)),
    -1,
  );
  return [...tally].flatMap(([hash, more]) => (more > 0 ? hash : []));
}

/** A pair of copies is found from both ends, and is reported once, at the introduced copy. */
function withoutMirrors<Dated extends Copy & { introduced: boolean }>(copies: Dated[]): Dated[] {
  const overlap = (a: TokenRange, b: TokenRange): boolean => a.from < b.to && b.from < a.to;
  const pairs = groupBy(copies, ({ path, counterpart }) => [[path, counterpart.path].toSorted().join('\0')]);
  return [...pairs.values()].flatMap((between) => {
    const kept: Dated[] = [];
    for (const copy of between.toSorted((a, b) => Number(b.introduced) - Number(a.introduced))) {
      const mirrors = (other: Dated): boolean =>
        other.counterpart.path === copy.path &&
        overlap(other.counterpart, copy) &&
        overlap(other, copy.counterpart);
      if (!kept.some(mirrors)) kept.push(copy);
    }
    return kept;
  });
}

/** Reports a copy as its whole function bodies, unless the rest of it is large enough to be a finding too. */
function partsOf(
  copy: Copy,
  own: Tokens,
  other: Tokens,
  limits: Record<Kind, number>,
): (TokenRange & { kind: Kind })[] {
  const shift = copy.counterpart.from - copy.from;
  const counterparts = new Map(
    bodiesIn(other, copy.counterpart).map(({ from, to }) => [from - shift, to - shift]),
  );
  const bodies: TokenRange[] = [];
  for (const body of bodiesIn(own, copy)) {
    const isInner = body.from < (bodies.at(-1)?.to ?? 0);
    if (!isInner && counterparts.get(body.from) === body.to && sizeOf(own, body) >= limits.body)
      bodies.push(body);
  }
  const rest = bodies.reduce((left, body) => left - sizeOf(own, body), sizeOf(own, copy));
  if (rest < limits.region) return bodies.map((body) => ({ ...body, kind: 'body' }));
  const isTable = own === other && new Set(own.hashes.subarray(copy.from, copy.to)).size < LEAST_VARIETY;
  return isTable ? [] : [{ ...copy, kind: 'region' }];
}

function bodiesIn({ bodies }: Tokens, within: TokenRange): TokenRange[] {
  const inside: TokenRange[] = [];
  for (let at = 0; at < bodies.length; at += 2) {
    const [from, to] = [bodies[at] ?? 0, bodies[at + 1] ?? 0];
    if (within.from <= from && to <= within.to) inside.push({ from, to });
  }
  return inside;
}

function report(
  copy: Copy & { introduced: boolean },
  part: TokenRange & { kind: Kind },
  own: Tokens,
  other: Tokens,
): Duplicate {
  const shift = copy.counterpart.from - copy.from;
  const counterpart = {
    path: copy.counterpart.path,
    range: rangeOf(other, { from: part.from + shift, to: part.to + shift }),
  };
  return {
    kind: part.kind,
    messageId: 'copy',
    data: {
      counterpart: `${counterpart.path}:${counterpart.range.start.line}-${counterpart.range.end.line}`,
    },
    measure: sizeOf(own, part),
    path: copy.path,
    range: rangeOf(own, part),
    code: digest(pack(own.hashes.subarray(part.from, part.to))),
    introduced: copy.introduced,
    related: [{ ...counterpart, message: 'The other copy.' }],
  };
}
