// The cache is in V8's own format, because results hold maps and share objects. The gzip checksum detects damage.
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { deserialize, serialize } from 'node:v8';
import { gunzip, gzip } from 'node:zlib';
import { relativeTo } from '../../files';
import { openStateFolder, STATE_FOLDER, writeAtomically } from '../../storage';
import { digest } from '../../text';
import type { CompilerRecord } from './compiler-inputs';
import type { SuiteRecord } from './suite-keys';

const FORMAT = 1;
const FOLDER = 'cache';

/** All that is kept of one package. It is written in one piece, so results always match the record of their inputs. */
export interface CacheContent {
  /** From `setUpOf`. A cache that was written under another set-up is not used. */
  setUp: string;
  suite: SuiteRecord;
  /** For each source file, its serialized `FileRecord`, so that a run unpacks only its own. */
  files: Map<string, Buffer>;
  /** From the `Planner`. Parsing is most of a run in which nothing has changed. */
  plans?: Buffer;
  compiler?: CompilerRecord;
}

export function cachePath(root: string, folder: string): string {
  return path.join(root, STATE_FOLDER, FOLDER, `verdicts-${digest(relativeTo(root, folder))}.gz`);
}

export async function readCache(file: string, setUp: string): Promise<CacheContent | undefined> {
  try {
    const content: CacheContent & { format: number } = deserialize(
      await promisify(gunzip)(await readFile(file)),
    );
    return content.format === FORMAT && content.setUp === setUp ? content : undefined;
  } catch {
    return undefined;
  }
}

export async function writeCache(root: string, file: string, content: CacheContent): Promise<void> {
  const bytes = await promisify(gzip)(serialize({ ...content, format: FORMAT }), { level: 1 });
  await openStateFolder(root, FOLDER);
  await writeAtomically(file, bytes);
}
