// A file in which processes list the project files that they read. Each line is one write, so lines do not mix.
import { closeSync, constants, ftruncateSync, openSync, readFileSync, writeSync } from './real-fs';

/** Returns a function that appends a path. */
export function openReadLog(log: string): (file: string) => void {
  const descriptor = openSync(log, 'a');
  return (file) => void writeSync(descriptor, `${JSON.stringify(file)}\n`);
}

/** Returns the paths in a log, and empties it. */
export function takeReadLog(log: string): string[] {
  const descriptor = openSync(log, constants.O_RDWR | constants.O_CREAT);
  const lines = readFileSync(descriptor, 'utf8').split('\n').slice(0, -1);
  ftruncateSync(descriptor);
  closeSync(descriptor);
  return [...new Set(lines)].map((line): string => JSON.parse(line));
}

/** Where this process lists the ES modules that it imports before it becomes a test worker. */
export function setUpReadLog(settingsFile: string): string {
  return `${settingsFile}.${process.pid}.jsonl`;
}
