import path from 'node:path';
import { findUp, relativeTo } from '../../files';
import { terminalText, type Range } from '../../text';
import { printLines } from './terminal';

export interface Annotation {
  level: 'error' | 'warning' | 'notice';
  /** Root-relative. */
  file: string;
  range?: Range;
  title: string;
  message: string;
}

/** A root-relative path as a code host knows it: from the top of the repository. */
export function fromRepository(root: string): (file: string) => string {
  const repository = findUp(root, '.git') ?? root;
  return (file) => relativeTo(repository, path.join(root, file));
}

/** Prints the workflow commands that annotate a pull request, and then a line for the log. */
export function printAnnotations(root: string, annotations: Annotation[], headline: string): void {
  const locate = fromRepository(root);
  const commands = annotations.map((one) => `${workflowCommand({ ...one, file: locate(one.file) })}\n`);
  process.stdout.write(commands.join(''));
  printLines(process.stdout, [headline]);
}

export function workflowCommand({ level, file, range, title, message }: Annotation): string {
  const properties = {
    file,
    ...(range && { line: range.start.line, endLine: range.end.line }),
    // GitHub takes columns only within one line.
    ...(range &&
      range.start.line === range.end.line && { col: range.start.column, endColumn: range.end.column }),
    title,
  };
  const written = Object.entries(properties).map(
    ([name, value]) => `${name}=${escape(String(value), /[%:,]/g)}`,
  );
  return `::${level} ${written.join(',')}::${escape(message, /%/g)}`;
}

function escape(text: string, marks: RegExp): string {
  return terminalText(text).replace(marks, encodeURIComponent);
}
