// index.html: the list of gaps, with a link to an embedded mutation-testing-elements viewer. It needs no network.
import { createHash } from 'node:crypto';
import path from 'node:path';
import { escapeHtml } from '../../../../shared/escape';
import { firstOf, readText, splitQuoted } from '../../text';
import type { FoldedGap, GapResults } from '../model';
import { byFunction, overviewOf, type FunctionGaps } from './overview';
import { encodeResults } from './results-format';
import {
  diffOf,
  directiveOf,
  foldedAway,
  functionName,
  gapLabel,
  headline,
  othersOf,
  replayLine,
  sideNote,
  unknownLines,
  NAMED_OWNERS,
} from './wording';

/** The build puts these beside the bundles. */
const ASSETS = ['report-viewer.js', 'report-page.js', 'report-page.css'];
export const PAGE_END = '</html>';

export async function renderPage(results: GapResults, assets = __dirname): Promise<string> {
  const [viewer = '', script = '', style = ''] = await Promise.all(
    ASSETS.map((name) => readText(path.join(assets, name))),
  );
  const overview = overviewOf(results);
  const report = encodeResults(results);
  const shared = sharedFolders(Object.keys(report.files));
  const scripts = [viewer, script].map((text) => text.replace(/<\/script/gi, '<\\/script'));
  const hashes = scripts.map((text) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`);
  const legend = overview.legend.map(
    ({ name, legend: text, count }) => `<dt>${name} <span>${count}</span></dt><dd>${escapeHtml(text)}</dd>`,
  );
  const unknown = unknownLines(overview, Infinity).map((line) => `<li>${escapeHtml(line)}</li>`);
  const sections = (gaps: FoldedGap[]): string =>
    byFunction(results, gaps)
      .map((own) => functionSection(own, shared))
      .join('\n');
  const rest =
    overview.foldedAway.length > 0
      ? `<details id="folded-away"><summary>${foldedAway(overview).join(' and ')}</summary>\n${sections(overview.foldedAway)}\n</details>\n`
      : '';
  return `<!doctype html>
<!-- ts-oracle gap page, format 1 -->
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${hashes.join(' ')}; style-src 'unsafe-inline'; img-src data:">
<title>Gap report</title>
<style>${style}</style>
<main>
<h1>Gap report</h1>
<p>${escapeHtml(headline(overview))} <a href="#mutant">Browse every mutant in its file</a></p>
${unknown.length > 0 ? `<ul>${unknown.join('')}</ul>\n` : ''}<dl>${legend.join('')}</dl>
${sections(overview.ranked)}
${rest}</main>
<aside hidden><a href="#">← The gaps, with their directives</a></aside>
<script type="application/json" id="report">${JSON.stringify(report).replaceAll('<', '\\u003c')}</script>
${scripts.map((text) => `<script>${text}</script>`).join('\n')}
${PAGE_END}
`;
}

/** How many leading folders all files have in common. The viewer leaves those out of its routes. */
function sharedFolders(files: string[]): number {
  const [first = [], ...others] = files.map((file) => file.split('/').slice(0, -1));
  const differing = first.findIndex((name, depth) => others.some((folders) => folders[depth] !== name));
  return differing < 0 ? first.length : differing;
}

function functionSection({ source, owners, gaps, ...place }: FunctionGaps, shared: number): string {
  const href = `#mutant/${place.file.toWellFormed().split('/').slice(shared).map(encodeURIComponent).join('/')}`;
  return `<section>
<h2><a href="${escapeHtml(href)}">${escapeHtml(functionName(place))}</a> <small>${escapeHtml(firstOf(owners, NAMED_OWNERS).join(', '))}</small></h2>
${gaps.map((gap) => gapEntry(source, gap)).join('\n')}
</section>`;
}

function gapEntry(source: string, folded: FoldedGap): string {
  const [mutant] = folded.mutants;
  const directive = splitQuoted(directiveOf(folded)).map((part, at) =>
    at % 2 ? `<code>${escapeHtml(part)}</code>` : escapeHtml(part),
  );
  const change = folded.kind === 'unreached' ? folded.code : diffOf(source, mutant);
  const details = `<details><summary>Code and replay</summary><pre>${escapeHtml(change, { isBlock: true })}</pre><pre>${escapeHtml(replayLine(mutant))}</pre></details>`;
  const note = folded.minor || folded.acceptedAs ? `<p><i>${escapeHtml(sideNote(folded))}</i></p>` : '';
  const others = othersOf(folded).map(
    ({ label, location }) => `<code>${escapeHtml(label)}</code> (line ${location.start.line})`,
  );
  const sameCause = others.length > 0 ? `<p>Same cause: ${others.join(', ')}</p>` : '';
  return `<article>
<h3>Line ${folded.location.start.line} <b>${mutant.gap.class}</b> <code>${escapeHtml(gapLabel(folded))}</code></h3>
${note}<p>${directive.join('')}</p>${sameCause}${folded.kind === 'unapplied' ? '' : details}
</article>`;
}
