import { threadId } from 'node:worker_threads';
import type { PreloadSettings } from '../../core/protocol';
import { paths } from '../paths';
import { preloadVariables } from '../preload-variables';
import { takeReadLog } from '../read-log';
import { writeFileSync } from '../real-fs';

/** A file in the scratch folder that belongs to this thread alone. */
export function scratchFile(scratch: string, name: string): string {
  return paths.join(scratch, `${process.pid}-${threadId}-${name}`);
}

/** Learns which project files the Node processes that are started with its variables read. */
export class ChildWatch {
  readonly variables: Record<string, string>;
  private readonly readLog: string;

  constructor({ root, scratch }: { root: string; scratch: string }) {
    this.readLog = scratchFile(scratch, 'children.jsonl');
    const settingsFile = scratchFile(scratch, 'children.json');
    const settings: PreloadSettings = { root, readLog: this.readLog, served: {} };
    writeFileSync(settingsFile, JSON.stringify(settings));
    this.variables = preloadVariables(settingsFile);
  }

  takeReads(): string[] {
    return takeReadLog(this.readLog);
  }
}
