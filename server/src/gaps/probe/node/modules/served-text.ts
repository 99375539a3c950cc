import type { ServedFiles, ServedLater } from '../../core/protocol';
import { isProjectFile } from '../paths';
import { openReadLog } from '../read-log';
import { existsSync, readFileSync } from '../real-fs';

export interface Serving {
  root: string;
  served: ServedFiles;
  later?: ServedLater;
}

/** The text that stands in for a file, if any. */
export type TextOf = (file: string) => string | undefined;

const { parse } = JSON;

/** A worker can start before the text is ready. It lists what it loads too early, and is discarded if that is served. */
export function servedText({ root, served, later }: Serving): TextOf {
  if (!later) return (file) => served[file];
  let arrived: ServedFiles | undefined;
  let note: ReturnType<typeof openReadLog> | undefined;
  return (file) => {
    if (!isProjectFile(root, file)) return undefined;
    if (!arrived && existsSync(later.file)) arrived = parse(readFileSync(later.file, 'utf8'));
    if (!arrived) (note ??= openReadLog(later.readLog))(file);
    return arrived?.[file];
  };
}
