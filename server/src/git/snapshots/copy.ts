// Writes one state of a project into a folder, for a program that reads the disk. No filter of git's runs.
import { cpSync, lstatSync, mkdirSync, readlinkSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { isNoisy, isOutside } from '../../files';
import { groupBy } from '../../group-by';
import { unlessThrown } from '../../refusal';
import { listWithoutGit } from '../project-files';
import { readBlobBytes } from './blobs';
import type { Blob } from './repository';
import { belongsInSnapshot, type Snapshot } from './snapshot';
import type { Snapshots } from './snapshots';

const DAY_MS = 86_400_000;

/** A snapshot lacks images, lock files and the like. Those come from its commit, or else the index or the disk. */
export async function copySnapshot(
  snapshots: Snapshots,
  snapshot: Snapshot,
  folder: string,
  isStaged: boolean,
): Promise<void> {
  const repository = await snapshots.repository();
  const isStored = snapshot.commit !== undefined || isStaged;
  const blobs = (isStored ? await repository?.blobs(snapshot.commit) : undefined) ?? new Map<string, Blob>();
  // Build tools take a file that is older than their last build for unchanged.
  const later = new Date(Date.now() + DAY_MS);
  const place = (file: string, write: (target: string) => void): void => {
    const target = path.join(folder, file);
    if (isOutside(path.posix.normalize(file)) || isNoisy(file)) return;
    mkdirSync(path.dirname(target), { recursive: true });
    write(target);
  };
  const put = (file: string, content: string | Buffer, mode?: number): void =>
    place(file, (target) => {
      writeFileSync(target, content, { mode });
      utimesSync(target, later, later);
    });

  mkdirSync(folder, { recursive: true });
  const onDisk =
    isStored || snapshot.files.size === 0
      ? []
      : await (repository?.names() ?? listWithoutGit(snapshots.root));
  const copied = new Set(onDisk.filter((file) => !belongsInSnapshot(file)));
  for (const [file, { id, kind }] of isStored ? [] : snapshot.files) {
    const content = snapshot.held.get(id);
    if (content && 'text' in content) put(file, content.text);
    else if (content || kind) copied.add(file);
    else blobs.set(file, { id, mode: '100644' });
  }
  const links: [file: string, target: string][] = [];
  const byId = groupBy(blobs, ([, { id }]) => [id]);
  await readBlobBytes(repository?.top, [...byId.keys()], (id, bytes) => {
    for (const [file, { mode }] of byId.get(id) ?? []) {
      if (mode === '120000') links.push([file, bytes.toString()]);
      else put(file, bytes, mode === '100755' ? 0o755 : undefined);
    }
  });
  for (const file of copied) {
    const source = path.join(snapshots.root, file);
    const stats = lstatSync(source, { throwIfNoEntry: false });
    if (stats?.isFile()) place(file, (target) => cpSync(source, target));
    else if (stats?.isSymbolicLink()) links.push([file, readlinkSync(source)]);
  }
  // Last, so that nothing is written through one. Windows may not allow them.
  for (const [file] of links) place(file, () => undefined);
  for (const [file, to] of links)
    if (!isOutside(path.posix.normalize(file))) unlessThrown(() => symlinkSync(to, path.join(folder, file)));
}
