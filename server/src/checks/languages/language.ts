import type { Snapshot } from '../../git';
import type { FileOutline, FileSummary, Parsed, StoredImport, Unread } from '../file/analysis';
import type { ImportKind } from '../file/imports';
import type { Manifests } from '../graph/manifests';
import type { NativeChecker } from '../native/native-checker';

/** All that the checks know of one language. Paths are root-relative. */
export interface Language {
  /** Its key in the config. */
  name: string;
  owns(file: string): boolean;
  /** Vendored or generated, to judge by the path. */
  isLeftOut?(file: string): boolean;
  /** A test or the like, in which repetition is normal. */
  mayRepeat?(file: string): boolean;
  /** Two files that repeat each other by design. */
  areVersions?(one: string, other: string): boolean;
  /** It says how imports resolve. */
  isManifest(file: string): boolean;
  /** For a language whose manifests can name others: any file that one might name. */
  mayBeManifest?(file: string): boolean;
  /** A unit that imports itself does not build. */
  forbidsSelfImport?: boolean;
  /** How to break an import cycle. */
  cycleHelp: string;
  /** What to do about an import that names nothing, where the language has a way of its own. */
  unresolvedHelp?: string;
  /** Two files with the same text and dialect are read alike. By default, a language has one. */
  dialectOf?(file: string): string;
  /** Called only once a file needs it. */
  loadReader(): Promise<Reader>;
  /** `read` gives the further manifests that these name. */
  openResolver(
    files: Snapshot['files'],
    manifests: Manifests,
    read: (files: string[]) => Promise<Manifests>,
  ): Resolver | Promise<Resolver>;
  native?: NativeChecker;
}

/** Lines end in `\n`. A result is cached by content, so `file` may only choose the dialect. */
export interface Reader {
  /** The outline without parsing, where that is much quicker. Undefined if only a parser can tell. */
  scan?(file: string, text: string): FileOutline | undefined;
  parse(file: string, text: string): Parsed | Unread;
}

/** Ends a condition that also depends on something unknown. An import under it may only have been reworded. */
export const UNSURE = '?';

/** For each way to choose, such as a platform, the conditions that can still be met. */
export type BuildChoice = (conditions: readonly string[]) => Iterable<ReadonlySet<string>>;

export type Summaries = ReadonlyMap<string, FileSummary>;

/** Resolves imports within one snapshot, without reading the disk. */
export interface Resolver {
  /** The files that an import loads. None for an installed package; undefined for a part of the project that is missing. */
  targetsOf(importer: string, specifier: string): readonly string[] | undefined;
  /** Where the importer's text alone does not say when an import is loaded. */
  kindOf?(importer: string, one: StoredImport, summaries: Summaries): ImportKind;
  /** The other files whose summaries `kindOf` reads for this importer, as far as the present summaries tell. */
  consults?(importer: string, summaries: Summaries): string[];
  /** Differs wherever a manifest gives `kindOf` another answer. */
  settingsOf?(importer: string): unknown;
  /** What a manifest imports on this file's behalf. */
  impliedBy?(importer: string): string[];
  /** Where cycles are between groups of files: the name of this file's group. */
  unitOf?(file: string): string;
  /** The import's condition, where more than the importer's text decides it. Empty for every build. */
  conditionOf?(importer: string, one: StoredImport): string;
  /** The choices that together make one build. */
  buildChoices?: readonly BuildChoice[];
}
