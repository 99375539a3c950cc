import type { JournalEntry } from '../core/protocol';
import { closeSync, constants, ftruncateSync, openSync, readFileSync, writeSync } from './real-fs';

// Several processes append to one file, each line in one write.

/** Returns a function that appends an entry. */
export function openJournal(file: string): (entry: JournalEntry) => void {
  const descriptor = openSync(file, 'a');
  return (entry) => void writeSync(descriptor, `${JSON.stringify(entry)}\n`);
}

/** Reads a journal and empties it. */
export function takeJournal(file: string): (event: JournalEntry['event']) => string[] {
  const descriptor = openSync(file, constants.O_RDWR | constants.O_CREAT);
  const lines = readFileSync(descriptor, 'utf8').split('\n').slice(0, -1);
  ftruncateSync(descriptor);
  closeSync(descriptor);
  const entries = lines.map((line): JournalEntry => JSON.parse(line));
  return (event) => [...new Set(entries.filter((entry) => entry.event === event).map((entry) => entry.path))];
}

/** Where this process notes the ES modules that it imports before it becomes a host. */
export function setUpJournal(settingsFile: string): string {
  return `${settingsFile}.${process.pid}.jsonl`;
}
