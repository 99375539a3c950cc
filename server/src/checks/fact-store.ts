import * as json from 'jsonc-parser';
import { readEach, type Snapshot } from '../git';
import { unlessThrown } from '../refusal';
import { ShardedCache } from '../storage';
import { dialectOf } from '../syntax';
import { digest } from '../text';
import { pack, unpack, type Tokens } from './duplicates/tokens';
import { analyse, unreadable, type Analysis, type FileDetails, type FileSummary } from './file/analyse';
import type { TextRule } from './file/text-rule';

const MEGABYTE = 2 ** 20;
const FEWEST_KEPT = 4096;
const KEPT_ANALYSES = 64;

export interface LoadOptions {
  rules: readonly TextRule[];
  /** The content ids of unsaved and proposed texts, which are not cached on disk. */
  unsavedIds: ReadonlySet<string>;
  /** Throws if the check is no longer wanted. */
  checkpoint: () => void;
}

interface Parts {
  summary: FileSummary;
  details: FileDetails;
  tokens: Tokens;
}

const NO_TOKENS: Tokens = { hashes: new Int32Array(), places: new Int32Array(), bodies: new Int32Array() };

/** Caches the analysis of each file by content and dialect, so that all commits and branches share it. */
export class FactStore {
  private readonly summaries: ShardedCache<FileSummary>;
  private readonly details: ShardedCache<FileDetails>;
  /** Stored only for the files that had to be compared with another. */
  private readonly tokens: ShardedCache<string[]>;
  private readonly manifests: ShardedCache<unknown>;
  private readonly recent = new Map<string, Analysis>();

  /** Without a `root`, the store stays in memory. `version` is the build id. */
  constructor(root: string | undefined, version: string) {
    const open = <Value>(name: string): ShardedCache<Value> =>
      new ShardedCache(root, `cache/checks/${name}`, version);
    this.summaries = open('summaries');
    this.details = open('details');
    this.tokens = open('tokens');
    this.manifests = open('manifests');
  }

  /** By path. Links, submodules and missing files are left out. */
  async load<Part extends keyof Parts>(
    part: Part,
    snapshot: Snapshot,
    files: Iterable<string>,
    { rules, unsavedIds, checkpoint }: LoadOptions,
  ): Promise<Map<string, Parts[Part]>> {
    const limits = digest(JSON.stringify(rules.map(({ id, limit }) => [id, limit])));
    const keyOf = (file: string): string => `${snapshot.files.get(file)?.id} ${dialectOf(file)}`;
    const found = new Map<string, Parts[Part]>();
    const find = (file: string): boolean => {
      const known = this.known(keyOf(file), limits)[part]();
      if (known) found.set(file, known);
      return known !== undefined;
    };
    const missing = [...files].filter((file) => !snapshot.files.get(file)?.kind && !find(file));
    await readEach(snapshot, missing, (file, content) => {
      checkpoint();
      if (find(file)) return;
      const analysis =
        'text' in content
          ? analyse(file, content.text, rules)
          : unreadable(content.problem + (content.isLasting ? ' Or exclude it.' : ''), !content.isLasting);
      const parts: Parts = { ...analysis, tokens: analysis.tokens ?? NO_TOKENS };
      found.set(file, parts[part]);
      if ('problem' in content && !content.isLasting) return;
      this.remember(`${keyOf(file)} ${limits}`, analysis);
      if (unsavedIds.has(snapshot.files.get(file)?.id ?? '')) return;
      if (part === 'tokens') {
        const { hashes, places, bodies } = parts.tokens;
        this.tokens.set(keyOf(file), [hashes, places, bodies].map(pack));
      } else {
        this.summaries.set(keyOf(file), analysis.summary);
        this.details.set(`${keyOf(file)} ${limits}`, analysis.details);
      }
    });
    return found;
  }

  /** Parses JSON and YAML files, tolerating errors. */
  async loadManifests(snapshot: Snapshot, files: readonly string[]): Promise<Map<string, unknown>> {
    const idOf = (file: string): string => snapshot.files.get(file)?.id ?? '';
    const found = new Map(files.map((file) => [file, this.manifests.get(idOf(file))]));
    const missing = files.filter((file) => found.get(file) === undefined);
    const { load } = missing.some((file) => file.endsWith('.yaml'))
      ? await import('js-yaml')
      : { load: undefined };
    await readEach(snapshot, missing, (file, content) => {
      if (!('text' in content)) return;
      const parse = load && file.endsWith('.yaml') ? load : (text: string): unknown => json.parse(text);
      found.set(file, unlessThrown(() => parse(content.text)) ?? null);
      this.manifests.set(idOf(file), found.get(file));
    });
    return found;
  }

  /** First trims the cache to three times the project's files, and to 256 MB. */
  async save(projectFiles: number, toDisk: boolean): Promise<void> {
    const entries = Math.max(FEWEST_KEPT, projectFiles * 3);
    const shares = [
      [this.summaries, 96],
      [this.details, 96],
      [this.tokens, 56],
      [this.manifests, 8],
    ] as const;
    for (const [cache, megabytes] of shares) cache.trim({ entries, bytes: megabytes * MEGABYTE });
    if (toDisk) await Promise.all(shares.map(([cache]) => cache.save()));
  }

  private known(key: string, limits: string): { [Part in keyof Parts]: () => Parts[Part] | undefined } {
    const recent = (): Analysis | undefined => this.recent.get(`${key} ${limits}`);
    return {
      summary: () => this.summaries.get(key) ?? recent()?.summary,
      details: () => this.details.get(`${key} ${limits}`) ?? recent()?.details,
      tokens: () => {
        const [hashes, places, bodies] = this.tokens.get(key)?.map(unpack) ?? [];
        return hashes && places && bodies ? { hashes, places, bodies } : recent()?.tokens;
      },
    };
  }

  private remember(key: string, analysis: Analysis): void {
    this.recent.set(key, analysis);
    const [oldest] = this.recent.keys();
    if (oldest !== undefined && this.recent.size > KEPT_ANALYSES) this.recent.delete(oldest);
  }
}
