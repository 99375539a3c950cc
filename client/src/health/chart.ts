import type { TrendPoint, HealthVerdict } from '../../../shared/health';
import { html, time, type Html } from './html';

const [WIDTH, HEIGHT, MARGIN] = [600, 40, 3];
const SERIES = [
  ['gaps', 'Gaps'],
  ['findings', 'Introduced findings'],
  ['typeErrors', 'Type errors'],
] as const;
/** The bars differ in height, so that colour is not the only cue. */
const BAR_HEIGHTS: Record<HealthVerdict, number> = { healthy: 10, attention: 24, degraded: HEIGHT };

/** One row for each figure, because their scales differ widely. Each review that changed something gets the same width. */
export function trendChart(points: TrendPoint[]): Html {
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last || first === last)
    return html`<p class="quiet">The trend shows once a later review has found a change.</p>`;
  const width = WIDTH / points.length;
  const bars = points.map(({ verdict }, at) => {
    const height = BAR_HEIGHTS[verdict];
    return html`<rect
      class="${verdict}"
      x="${at * width + 1}"
      y="${HEIGHT - height}"
      width="${width - 2}"
      height="${height}"
      ><title>${verdict}</title></rect
    >`;
  });
  const rows = SERIES.map(([key, name]) => {
    const values = points.map(({ figures }) => figures[key]);
    const known = values.filter((value) => value !== undefined);
    const [now, most] = [values.at(-1), Math.max(...known)];
    const line = html`<path class="axis" d="M0 ${HEIGHT - MARGIN}H${WIDTH}" /><path
        class="line"
        d="${steps(values, width, most)}"
      />`;
    return (
      known.length > 0 &&
      row(
        name,
        line,
        known.join(', '),
        html`<strong>${now ?? 'unknown'}</strong>
          ${now !== most && html`<span class="quiet">(peak ${most})</span>`}`,
      )
    );
  });
  return html`<div class="chart">
    ${row('Verdict', html`${bars}`, points.map(({ verdict }) => verdict).join(', '), html`<strong>${last.verdict}</strong>`)}
    ${rows}
    <span></span><span class="span quiet">${time(first.time)}${time(last.time)}</span>
  </div>`;
}

function row(name: string, drawing: Html, values: string, now: Html): Html {
  return html`<span>${name}</span>
    <svg
      viewBox="0 0 ${WIDTH} ${HEIGHT}"
      preserveAspectRatio="none"
      role="img"
      aria-label="${name}, oldest first: ${values}"
    >
      ${drawing}
    </svg>
    <span>${now}</span>`;
}

/** A figure that was not known leaves a hole. */
function steps(values: (number | undefined)[], width: number, most: number): string {
  const drawn = values.map((value, at) => {
    if (value === undefined) return '';
    const y = HEIGHT - MARGIN - (value / Math.max(most, 1)) * (HEIGHT - 2 * MARGIN);
    return `${values[at - 1] === undefined ? 'M' : 'L'}${at * width} ${y}h${width}`;
  });
  return drawn.join('');
}
