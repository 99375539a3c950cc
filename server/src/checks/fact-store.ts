import { posix } from 'node:path';
import * as json from 'jsonc-parser';
import { readEach, type Snapshot } from '../git';
import { groupBy } from '../group-by';
import { unlessThrown } from '../refusal';
import { ShardedCache } from '../storage';
import { digest } from '../text';
import { pack, unpack } from './duplicates/tokens';
import {
  withoutAnalysis,
  type Analysis,
  type FileDetails,
  type FileOutline,
  type FileSummary,
} from './file/analysis';
import { objectIn, UNPARSED, type Manifests } from './graph/manifests';
import { languageOf } from './languages';
import { readOnAllThreads, type Reading, type ReadJob, type ReadOptions } from './reading';

const MEGABYTE = 2 ** 20;
const FEWEST_KEPT = 4096;
const KEPT_ANALYSES = 64;
/** How many texts are in memory at once. */
const READ_TOGETHER = 2000;

export interface LoadOptions extends ReadOptions {
  /** The content ids of unsaved and proposed texts, which are not cached on disk. */
  unsavedIds: ReadonlySet<string>;
}

/** Caches the analysis of each file by content and dialect, so that all commits and branches share it. */
export class FactStore {
  private readonly outlines: ShardedCache<FileOutline>;
  private readonly summaries: ShardedCache<FileSummary>;
  private readonly details: ShardedCache<FileDetails>;
  /** Stored only for the files that had to be compared with another. */
  private readonly tokens: ShardedCache<string[]>;
  private readonly manifests: ShardedCache<unknown>;
  private readonly recent = new Map<string, Reading>();

  /** Without a `root`, the store stays in memory. `version` is the build id. */
  constructor(root: string | undefined, version: string) {
    const open = <Value>(name: string): ShardedCache<Value> =>
      new ShardedCache(root, `cache/checks/${name}`, version);
    this.outlines = open('outlines');
    this.summaries = open('summaries');
    this.details = open('details');
    this.tokens = open('tokens');
    this.manifests = open('manifests');
  }

  /** By path. Links, submodules and missing files are left out. `parsed` are those that will need a parser anyway. */
  async load<Part extends keyof Analysis>(
    part: Part,
    snapshot: Snapshot,
    files: Iterable<string>,
    options: LoadOptions,
    parsed?: ReadonlySet<string>,
  ): Promise<Map<string, Analysis[Part]>> {
    const limits = digest(JSON.stringify(options.rules.map(({ id, limit }) => [id, limit])));
    const idOf = (file: string): string => snapshot.files.get(file)?.id ?? '';
    const keyOf = (file: string): string => {
      const language = languageOf(file);
      return `${idOf(file)} ${language?.dialectOf?.(file) ?? language?.name}`;
    };
    const partOf = (reading?: Partial<Analysis>): Analysis[Part] | undefined => reading?.[part];
    const found = new Map<string, Analysis[Part]>();
    const missing = groupBy(files, (file) => {
      if (snapshot.files.get(file)?.kind) return [];
      const key = keyOf(file);
      const known = this.stored(key, limits)[part]() ?? partOf(this.recent.get(`${key} ${limits}`));
      if (known) found.set(file, known);
      return known ? [] : [key];
    });
    const take = (file: string, reading: Reading): void => {
      const [key, wanted] = [keyOf(file), partOf(reading)];
      for (const twin of missing.get(key) ?? []) if (wanted) found.set(twin, wanted);
      if (reading.outline.isTransient) return;
      if (reading.summary) this.remember(`${key} ${limits}`, reading);
      if (!options.unsavedIds.has(idOf(file))) this.store(part, key, limits, reading);
    };
    const firsts = Array.from(missing.values(), ([first = '']) => first);
    for (let from = 0; from < firsts.length; from += READ_TOGETHER) {
      const jobs: ReadJob[] = [];
      await readEach(snapshot, firsts.slice(from, from + READ_TOGETHER), (file, content) => {
        if ('text' in content)
          jobs.push({ file, text: content.text, needsOnlyOutline: part === 'outline' && !parsed?.has(file) });
        else {
          const problem = content.problem + (content.isLasting ? ' Or exclude it.' : '');
          take(file, withoutAnalysis({ problem, isTransient: !content.isLasting }));
        }
      });
      await readOnAllThreads(jobs, options, ({ file }, reading) => take(file, reading));
    }
    return found;
  }

  /** JSON with errors gives what can be read of it. One in no common format is `{ text }`. */
  async loadManifests(snapshot: Snapshot, files: readonly string[]): Promise<Manifests> {
    const keyOf = (file: string): string => `${snapshot.files.get(file)?.id} ${posix.extname(file)}`;
    const found = new Map(files.map((file) => [file, this.manifests.get(keyOf(file))]));
    const missing = files.filter((file) => found.get(file) === undefined);
    const parsers = new Map<string, (text: string) => unknown>();
    for (const extension of new Set(missing.map((file) => posix.extname(file))))
      parsers.set(extension, await parserFor(extension));
    await readEach(snapshot, missing, (file, content) => {
      if (!('text' in content)) return;
      found.set(file, unlessThrown(() => objectIn(parsers.get(posix.extname(file))?.(content.text))) ?? null);
      this.manifests.set(keyOf(file), found.get(file));
    });
    return new Map(Array.from(found, ([file, value]) => [file, value === null ? UNPARSED : objectIn(value)]));
  }

  /** First trims the cache to three times the project's files, and to 256 MB. */
  async save(projectFiles: number, toDisk: boolean): Promise<void> {
    const entries = Math.max(FEWEST_KEPT, projectFiles * 3);
    const shares = [
      [this.outlines, 64],
      [this.summaries, 48],
      [this.details, 88],
      [this.tokens, 48],
      [this.manifests, 8],
    ] as const;
    for (const [cache, megabytes] of shares) cache.trim({ entries, bytes: megabytes * MEGABYTE });
    if (toDisk) await Promise.all(shares.map(([cache]) => cache.save()));
  }

  private stored(
    key: string,
    limits: string,
  ): { [Part in keyof Analysis]: () => Analysis[Part] | undefined } {
    return {
      outline: () => this.outlines.get(key),
      summary: () => this.summaries.get(key),
      details: () => this.details.get(`${key} ${limits}`),
      tokens: () => {
        const [hashes, places, bodies] = this.tokens.get(key)?.map(unpack) ?? [];
        return hashes && places && bodies && { hashes, places, bodies };
      },
    };
  }

  private store(asked: keyof Analysis, key: string, limits: string, reading: Reading): void {
    const { outline, summary, details, tokens } = reading;
    if (asked === 'outline') this.outlines.set(key, outline);
    if (asked === 'tokens' && tokens)
      this.tokens.set(key, [tokens.hashes, tokens.places, tokens.bodies].map(pack));
    else if (summary && details) {
      this.summaries.set(key, summary);
      this.details.set(`${key} ${limits}`, details);
    }
  }

  private remember(key: string, reading: Reading): void {
    this.recent.set(key, reading);
    const [oldest] = this.recent.keys();
    if (oldest !== undefined && this.recent.size > KEPT_ANALYSES) this.recent.delete(oldest);
  }
}

async function parserFor(extension: string): Promise<(text: string) => unknown> {
  if (extension === '.yaml') return (await import('js-yaml')).load;
  if (extension === '.toml') return (await import('smol-toml')).parse;
  return extension === '.json' ? (text) => json.parse(text) : (text) => ({ text });
}
