import type * as ts from 'typescript-6';

/**
 * A file's text for a language service. After each edit the service asks for a snapshot of every file, but reads only
 * those with a new version, and of these it parses only the part that differs.
 */
export class ClassicSnapshot implements ts.IScriptSnapshot {
  private known?: string;

  constructor(private readonly read: () => string) {}

  private get text(): string {
    return (this.known ??= this.read());
  }

  getText(start: number, end: number): string {
    return this.text.slice(start, end);
  }

  getLength(): number {
    return this.text.length;
  }

  getChangeRange(earlier: ts.IScriptSnapshot): ts.TextChangeRange {
    const [before, after] = [earlier.getText(0, earlier.getLength()), this.text];
    const shorter = Math.min(before.length, after.length);
    let [head, tail] = [0, 0];
    while (head < shorter && before[head] === after[head]) head++;
    while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
    return {
      span: { start: head, length: before.length - head - tail },
      newLength: after.length - head - tail,
    };
  }
}
