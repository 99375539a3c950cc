import { foldGaps, progressLine, testName, type GapEvent } from '../../gaps';
import { plural } from '../../text';
import { gapLine } from '../gaps/text';
import { paint, printLines, styled, type Line } from './terminal';

const BAR_WIDTH = 24;
const REDRAW_MS = 80;
/** With no terminal, a line for this many mutants shows that the run is alive. */
const COUNT_EVERY = 25;

export function withProgress<Result>(
  run: (onEvent: (event: GapEvent) => void) => Promise<Result>,
  listsGaps = true,
): Promise<Result> {
  const progress = new Progress();
  const isShown = ({ kind }: GapEvent): boolean => listsGaps || (kind !== 'gap' && kind !== 'provisional');
  return run((event) => isShown(event) && progress.show(event)).finally(() => progress.clear());
}

/** Shows a run on stderr: each test file and gap as it comes, and a bar on a terminal or else a count now and then. */
export class Progress {
  private readonly stream = process.stderr;
  private readonly survivors = new Set<string>();
  private drawnAt = -Infinity;

  show(event: GapEvent): void {
    if (event.kind === 'verdict' && event.mutant.status === 'Survived') this.survivors.add(event.mutant.id);
    const lines = linesFor(event);
    if (lines.length > 0) this.print(lines);
    if (event.kind !== 'progress') return;
    const { phase, done, total } = event;
    const line = progressLine(event, phase === 'mutants' ? `, ${this.survivors.size} survived` : '');
    if (this.stream.isTTY) this.draw(line, total > 0 ? done / total : 0);
    else if (
      phase === 'start' ||
      phase === 'close' ||
      (total > 1 && (done === total ? phase !== 'baseline' : done > 0 && done % COUNT_EVERY === 0))
    )
      this.print([line]);
  }

  print(lines: Line[]): void {
    this.clear();
    printLines(this.stream, lines);
    this.drawnAt = -Infinity;
  }

  clear(): void {
    if (!this.stream.isTTY) return;
    this.stream.cursorTo(0);
    this.stream.clearLine(0);
  }

  private draw(line: string, fraction: number): void {
    if (performance.now() - this.drawnAt < REDRAW_MS && fraction < 1) return;
    this.drawnAt = performance.now();
    const bar = '█'.repeat(Math.round(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
    this.clear();
    // A line that wraps could not be cleared.
    this.stream.write(`${bar} ${line}`.slice(0, (this.stream.columns || 80) - 1));
  }
}

function linesFor(event: GapEvent): Line[] {
  switch (event.kind) {
    case 'note':
      return [paint('yellow', event.text)];
    case 'baseline':
      return [
        styled`${paint('green', 'pass')} ${paint('dim', `${event.file} (${plural(event.tests, 'test')}, ${Math.round(event.ms)} ms)`)}`,
      ];
    case 'failing':
      return [
        styled`${paint('red', 'FAIL')} ${testName(event.test)}: ${event.test.message}`,
        `  Replay: ${event.test.replay}`,
      ];
    case 'provisional':
      // A line cannot be taken back as a lens can, and the compiler answers soon.
      if (event.awaits === 'compiler') return [];
      return foldGaps({ source: '', mutants: [event.mutant] }).map(
        (gap) =>
          styled`${event.mutant.file}:${gap.location.start.line} ${paint('dim', 'provisional')} ${gapLine(gap)}`,
      );
    case 'gap':
      return [styled`${event.gap.mutants[0].file}:${event.gap.location.start.line} ${gapLine(event.gap)}`];
    default:
      return [];
  }
}
