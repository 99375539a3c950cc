import type {
  HealthGap,
  HotFile,
  LocatedMessage,
  QueueEntry,
  Review,
  SignalSummary,
  TrackedItem,
  HealthVerdict,
} from '../../../shared/health';
import { trendChart } from './chart';
import { html, sentence, time, type Html } from './html';
import { describeFailure, runsTests, type FolderHealth } from './state';

const VERDICT_NAMES: Record<HealthVerdict, string> = {
  healthy: 'Healthy',
  attention: 'Needs attention',
  degraded: 'Degraded',
};
const PLACES_IN_SIGHT = 3;
const PLACES_AT_MOST = 30;

/** Each control has an id that outlives an update, so that the page's script can keep the focus on it. */
export function pageBody({ folder, review, failure, isReviewing, deciding }: FolderHealth): Html {
  const heading = review
    ? html`<span class="mark ${review.verdict}"></span>${VERDICT_NAMES[review.verdict]}`
    : isReviewing
      ? 'Reviewing…'
      : 'No review';
  return html`<header>
      <div>
        <p class="quiet">${folder.name}${review && html`, as saved at ${time(review.time)}`}</p>
        <h1 id="verdict" tabindex="-1">${heading}</h1>
        ${review && html`<p class="why">${sentence(review.why)}</p>`}
      </div>
      <button id="review" class="secondary" data-command="review" aria-disabled="${String(isReviewing)}">
        ${isReviewing ? 'Reviewing…' : 'Review again'}
      </button>
    </header>
    ${failure && html`<p class="failure" role="alert">${review && 'This page may be out of date. '}${describeFailure(failure)}</p>`}
    ${review && sections(review, deciding)}`;
}

function sections(
  { gaps, items, pending, decided, hotFiles, trend, signals }: Review,
  deciding: ReadonlySet<string>,
): Html[] {
  return [
    section(
      'What needs attention',
      gaps.map((gap) => gapCard(gap, items)),
    ),
    section('Actions', [
      ...pending.map((entry) => pendingRow(entry, deciding.has(entry.id))),
      ...decided.map(decidedRow),
    ]),
    section('Files most worth attention', hotFiles.length > 0 ? [hotTable(hotFiles)] : []),
    section('Trend', [trendChart(trend), ...items.flatMap(resolvedLine)]),
    section('Signals', [
      html`<table>
        ${signals.map(signalRow)}
      </table>`,
    ]),
  ];
}

function section(title: string, content: Html[]): Html {
  return content.length === 0
    ? html``
    : html`<section aria-label="${title}">
        <h2 id="${title.replaceAll(' ', '-')}" tabindex="-1">${title}</h2>
        ${content}
      </section>`;
}

function gapCard({ id, severity, detail, next, places, count }: HealthGap, items: TrackedItem[]): Html {
  const since = items.find(({ gap, resolvedAt }) => gap === id && !resolvedAt)?.firstSeen;
  const rows = places
    .slice(0, PLACES_AT_MOST)
    .map(
      (place, at) =>
        html`<li>${link(`${id}-${at}`, place, `${place.path}:${place.line}`)} ${sentence(place.text)}</li>`,
    );
  const more = rows.slice(PLACES_IN_SIGHT);
  return html`<article class="gap ${severity}">
    <h3><span class="severity">${severity}</span> ${sentence(detail)}</h3>
    <p class="quiet"><code>${id}</code>${since && html` since ${time(since)}`} · ${sentence(next)}</p>
    ${
      rows.length > 0 &&
      html`<ul>
        ${rows.slice(0, PLACES_IN_SIGHT)}
      </ul>`
    }
    ${
      more.length > 0 &&
      html`<details id="${id}-rest">
        <summary id="${id}-more">${Math.max(count, rows.length) - PLACES_IN_SIGHT} more</summary>
        <ul>
          ${more}
          ${count > rows.length && html`<li class="quiet">And ${count - rows.length} not listed here.</li>`}
        </ul>
      </details>`
    }
  </article>`;
}

function pendingRow({ id, kind, summary, status, outcome }: QueueEntry, isDeciding: boolean): Html {
  const isBusy = isDeciding || status === 'running';
  const effect = runsTests(kind)
    ? "It runs the project's tests."
    : sentence('It writes only below `.ts-oracle/`.');
  const button = (command: string, label: string, look: string): Html =>
    html`<button
      id="${command}-${id}"
      class="${look}"
      data-command="${command}"
      data-id="${id}"
      aria-label="${label}: ${summary}"
    >
      ${label}
    </button>`;
  return html`<div class="action">
    <p>
      ${summary}.
      <span class="quiet"
        >${isBusy ? 'Running…' : status === 'interrupted' ? `Interrupted. ${outcome ?? ''}` : effect}</span
      >
    </p>
    ${!isBusy && html`${button('approve', 'Approve', 'primary')} ${button('reject', 'Reject', 'secondary')}`}
  </div>`;
}

function decidedRow({ id, summary, status, outcome, endedAt, file }: QueueEntry): Html {
  const result = file ? link(`file-${id}`, { path: file, line: 1, column: 1 }, file) : outcome;
  return html`<p class="decided quiet">
    <span class="status ${status}">${status}</span> ${summary}${endedAt && html`, ${time(endedAt)}`}.
    ${result}
  </p>`;
}

function hotTable(files: HotFile[]): Html {
  const rows = files.map(
    ({ path, line, gaps, commits, importers }, at) =>
      html`<tr>
        <th scope="row">${link(`hot-${at}`, { path, line, column: 1 }, path)}</th>
        <td>${gaps}</td>
        <td>${commits}</td>
        <td>${importers}</td>
      </tr>`,
  );
  return html`<table class="figures">
    <tr>
      <th scope="col">File</th>
      <th scope="col">Gaps</th>
      <th scope="col">Recent commits</th>
      <th scope="col">Importers</th>
    </tr>
    ${rows}
  </table>`;
}

function resolvedLine({ gap, firstSeen, resolvedAt }: TrackedItem): Html[] {
  return resolvedAt
    ? [
        html`<p class="decided quiet">
          <code>${gap}</code> lasted from ${time(firstSeen)} to ${time(resolvedAt)}.
        </p>`,
      ]
    : [];
}

function signalRow({ name, state, text }: SignalSummary): Html {
  return html`<tr>
    <th scope="row">${name}</th>
    <td class="state ${state}">${state}</td>
    <td>${sentence(text)}</td>
  </tr>`;
}

function link(id: string, { path, line, column }: Omit<LocatedMessage, 'text'>, label: string): Html {
  return html`<a
    id="${id}"
    href="#"
    data-command="open"
    data-path="${path}"
    data-line="${line}"
    data-column="${column}"
    >${label}</a
  >`;
}
