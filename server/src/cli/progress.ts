import type { GapEvent } from '../gaps';
import { painterFor } from './terminal';

const PHASES = { baseline: 'Running the tests', mutants: 'Judging mutants', verify: 'Verifying' };
const BAR_WIDTH = 24;
const REDRAW_MS = 80;
/** With no terminal, a line for this many mutants shows that the run is alive. */
const COUNT_EVERY = 25;

/** Shows a run on stderr: a bar on a terminal, and otherwise a count now and then. */
export class Progress {
  private readonly stream = process.stderr;
  private readonly paint = painterFor(this.stream);
  private survivors = 0;
  private drawnAt = 0;

  show(event: GapEvent): void {
    if (event.kind === 'verdict' && event.mutant.status === 'Survived') this.survivors++;
    if (event.kind === 'note') {
      this.clear();
      this.stream.write(`${this.paint('yellow', event.text)}\n`);
    }
    if (event.kind !== 'progress') return;
    const { phase, done, total } = event;
    const count = `${done}/${total}${phase === 'mutants' ? `, ${this.survivors} survived` : ''}`;
    if (this.stream.isTTY) this.draw(PHASES[phase], done / total, count);
    else if (done === total || (done > 0 && done % COUNT_EVERY === 0))
      this.stream.write(`${PHASES[phase]}: ${count}\n`);
  }

  clear(): void {
    if (!this.stream.isTTY) return;
    this.stream.cursorTo(0);
    this.stream.clearLine(0);
  }

  private draw(title: string, fraction: number, count: string): void {
    if (performance.now() - this.drawnAt < REDRAW_MS && fraction < 1) return;
    this.drawnAt = performance.now();
    const bar = '█'.repeat(Math.round(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
    this.clear();
    // A line that wraps could not be cleared.
    this.stream.write(`${title} ${bar} ${count}`.slice(0, (this.stream.columns || 80) - 1));
  }
}
