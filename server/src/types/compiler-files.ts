import { posix } from 'node:path';
import { foldersAbove, isCodeFile, isInPackages } from '../files';
import { digest } from '../text';
import { getOrAdd } from '../get-or-add';
import { entriesOnDisk, isHuge, kindOnDisk, trustedStamp, type EntryKind, type Stamp } from './disk';

/** An overlay's text; `null` stands for a file that is deleted. */
export type Overlay = string | null;

export interface FileChanges {
  /** The files that the compiler has read and whose text has changed. */
  edited: string[];
  /** Files were added or removed, or a config or manifest changed, so any import may resolve differently. */
  mayResolveAnew: boolean;
}

/** Every path that a compiler read or looked for, and what it found there. */
export type Footprint = [look: keyof typeof READERS, path: string, found: string][];

const READERS = {
  stamp: trustedStamp,
  kind: (file: string) => kindOnDisk(file) ?? '',
  listing: (folder: string) => digest(summarise(entriesOnDisk(folder))),
};

/** Whether the disk still matches a footprint, so that the compiler would give the same answers. */
export function isAsSeen(footprint: Footprint): boolean {
  return footprint.every(([look, path, found]) => READERS[look](path) === found);
}

interface SeenFile {
  stamp: Stamp;
  version: number;
  /** Kept for the project's own files, so that rewriting the same text does not count as an edit. */
  text?: string;
  /** The latest version that was there and could be read. */
  readVersion?: number;
}

interface SeenFolder {
  stamp: Stamp;
  /** By path, what the compiler was told when it asked whether something is there. */
  probes: Map<string, EntryKind | undefined>;
  listing?: string;
}

/**
 * The files as a compiler sees them: overlays on top of the disk. It records every path that the compiler reads or
 * looks for, so it can tell exactly what has changed, without a watcher that could be late.
 */
export class CompilerFiles {
  private readonly overlays = new Map<string, Overlay>();
  /** Files that we generate, which are not on disk and never change. */
  private readonly virtualFiles = new Map<string, string>();
  private readonly files = new Map<string, SeenFile>();
  private readonly folders = new Map<string, SeenFolder>();
  private lastVersion = 0;

  constructor(private readonly readDisk: (file: string) => string | undefined) {}

  read(file: string): string | undefined {
    const overlayOf = this.overlayOf(file);
    if (overlayOf !== undefined) return overlayOf ?? undefined;
    return this.see(file).text ?? this.readDisk(file);
  }

  /** Reads each version of a file only once. */
  isReadable(file: string): boolean {
    if (this.virtualFiles.has(file)) return true;
    const seen = this.see(file);
    if (seen.readVersion !== seen.version && this.read(file) !== undefined) seen.readVersion = seen.version;
    return seen.readVersion === seen.version;
  }

  /** The text to use instead of the file on disk, if any. A huge file counts as deleted. */
  overlayOf(file: string): Overlay | undefined {
    const virtualFiles = this.virtualFiles.get(file);
    if (virtualFiles !== undefined) return virtualFiles;
    this.see(file);
    if (this.overlays.has(file)) return this.overlays.get(file);
    return isHuge(file) ? null : undefined;
  }

  /** The version changes only when the text does, and never repeats. */
  versionOf(file: string): number {
    return this.see(file).version;
  }

  kindOf(file: string): EntryKind | undefined {
    if (this.virtualFiles.has(file)) return 'file';
    const { probes } = this.seeFolder(posix.dirname(file));
    if (!probes.has(file)) probes.set(file, this.currentKind(file));
    return probes.get(file);
  }

  list(folder: string): { files: string[]; directories: string[] } {
    const seen = this.seeFolder(folder.replace(/(?<=.)\/$/, ''));
    const entries = this.currentEntries(folder);
    seen.listing = summarise(entries);
    const named = (wanted: EntryKind): string[] =>
      [...entries.keys()].filter((name) => entries.get(name) === wanted).toSorted();
    return { files: named('file'), directories: named('folder') };
  }

  addVirtual(file: string, text: string): void {
    this.virtualFiles.set(file, text);
  }

  /** Applies new overlays, where `undefined` clears one, and looks for changes on disk. */
  refresh(overlays: ReadonlyMap<string, Overlay | undefined>): FileChanges {
    const touchedFolders = new Set<string>();
    for (const [file, overlay] of overlays) {
      const typedIn = typeof overlay === 'string' && typeof this.overlays.get(file) === 'string';
      if (!typedIn) for (const folder of foldersAbove(file)) touchedFolders.add(folder);
      if (overlay === undefined) this.overlays.delete(file);
      else this.overlays.set(file, overlay);
    }
    const edited = [...this.files].flatMap(([file, seen]) =>
      this.refreshFile(file, seen, overlays.has(file)) ? file : [],
    );
    const changedFolders = [...this.folders].filter(([folder, seen]) =>
      this.refreshFolder(folder, seen, touchedFolders.has(folder)),
    );
    return { edited, mayResolveAnew: changedFolders.length > 0 || edited.some((file) => !isCodeFile(file)) };
  }

  /** Valid only when there are no overlays. */
  footprint(): Footprint {
    const folders = [...this.folders];
    return [
      ...Array.from(this.files, ([file, { stamp }]): Footprint[number] => ['stamp', file, String(stamp)]),
      ...folders.flatMap(([, { probes }]) =>
        Array.from(probes, ([file, kind]): Footprint[number] => ['kind', file, kind ?? '']),
      ),
      ...folders.flatMap(([folder, { listing }]): Footprint =>
        listing === undefined ? [] : [['listing', folder, digest(listing)]],
      ),
    ];
  }

  private refreshFile(file: string, seen: SeenFile, overlayChanged: boolean): boolean {
    const stamp = trustedStamp(file);
    if (!overlayChanged && (stamp === seen.stamp || this.overlays.has(file))) return false;
    const text = this.textToKeep(file);
    const same = text === seen.text && (text !== undefined || !(overlayChanged || stamp !== seen.stamp));
    Object.assign(seen, { stamp, text });
    if (!same) seen.version = ++this.lastVersion;
    return !same;
  }

  private refreshFolder(folder: string, seen: SeenFolder, overlayChanged: boolean): boolean {
    const stamp = trustedStamp(folder);
    if (stamp === seen.stamp && !overlayChanged) return false;
    const probes = new Map([...seen.probes.keys()].map((file) => [file, this.currentKind(file)]));
    const listing = seen.listing === undefined ? undefined : summarise(this.currentEntries(folder));
    const changed =
      listing !== seen.listing || [...probes].some(([file, is]) => is !== seen.probes.get(file));
    Object.assign(seen, { stamp, probes, listing });
    return changed;
  }

  private see(file: string): SeenFile {
    return getOrAdd(this.files, file, () => ({
      stamp: trustedStamp(file),
      version: ++this.lastVersion,
      text: this.textToKeep(file),
    }));
  }

  private seeFolder(folder: string): SeenFolder {
    return getOrAdd(this.folders, folder, () => ({ stamp: trustedStamp(folder), probes: new Map() }));
  }

  private textToKeep(file: string): string | undefined {
    if (this.overlays.has(file)) return this.overlays.get(file) ?? undefined;
    return isInPackages(file) || isHuge(file) ? undefined : this.readDisk(file);
  }

  private currentKind(file: string): EntryKind | undefined {
    const overlay = this.overlays.get(file);
    if (overlay !== undefined) return overlay === null ? undefined : 'file';
    return (
      kindOnDisk(file) ?? (this.overlaysBelow(file).some(([, text]) => text !== null) ? 'folder' : undefined)
    );
  }

  private currentEntries(folder: string): Map<string, EntryKind> {
    const entries = entriesOnDisk(folder);
    for (const [below, overlay] of this.overlaysBelow(folder)) {
      const [name = '', deeper] = below.split('/');
      if (overlay !== null) entries.set(name, deeper === undefined ? 'file' : 'folder');
      else if (deeper === undefined) entries.delete(name);
    }
    return entries;
  }

  /** With paths relative to the folder. */
  private overlaysBelow(folder: string): [string, Overlay][] {
    const prefix = folder.endsWith('/') ? folder : `${folder}/`;
    const below: [string, Overlay][] = [];
    for (const [file, overlay] of this.overlays) {
      if (file.startsWith(prefix)) below.push([file.slice(prefix.length), overlay]);
    }
    return below;
  }
}

/** Lists only what an `include` could match, so that a new log or editor backup causes no reload. */
function summarise(entries: Map<string, EntryKind>): string {
  return [...entries]
    .filter(
      ([name, kind]) =>
        !name.startsWith('.') && (kind === 'folder' || isCodeFile(name) || name.endsWith('.json')),
    )
    .map(([name, kind]) => `${name} ${kind}`)
    .toSorted()
    .join('/');
}
