// Has instrumented text report that it was loaded. Otherwise a file that a loader read from disk would look unreached.
import { parseSource, spanOf, textOf, walk, type Component, type ParsedSource } from '../../syntax';
import { applyEdits } from '../../text';
import { insertAt } from '../mutants/change';
import { macrosIn, runeOf } from '../mutants/components/macros';
import { SWITCH } from '../probe/core/protocol';
import { stringLiteral } from './string-literal';

/** `text` is that of `source`, with its switches. */
export function withLoadMarker({ file, component }: ParsedSource, text: string): string {
  const marker = `;${SWITCH}.served(${stringLiteral(file)});`;
  if (!component) return `${text}\n${marker}\n`;
  const source = parseSource(file, text, { lenient: true });
  return source.component ? inComponent(source, source.component, marker) : text;
}

/** The marker goes where it runs at import, as a test may load a component and never render it. */
function inComponent(
  source: ParsedSource,
  { framework, blocks, scripts }: Component,
  marker: string,
): string {
  const { text, program } = source;
  const shared = scripts.find(({ isInstance }) => !isInstance);
  if (shared) {
    // After its last statement, as the block may end in a line comment.
    const last = program.body.map(spanOf).findLast(({ end }) => end > shared.start && end <= shared.end);
    return applyEdits(text, [insertAt(last?.end ?? shared.start, marker)]);
  }
  const unread = blocks.find(({ isInstance }) => !isInstance);
  // There can be only one such block. Its code is in another file or language, so this file has no switches.
  if (unread && (unread.src || /\S/.test(text.slice(unread.start, unread.end)))) return text;
  if (framework === 'svelte') {
    if (unread) return applyEdits(text, [insertAt(unread.start, marker)]);
    return `${text}\n<script ${usesRunes(source) ? 'module' : 'context="module"'}>${marker}</script>\n`;
  }
  const setup = blocks.find(({ isInstance }) => isInstance);
  if (setup && scripts.length === 0 && /\S/.test(text.slice(setup.start, setup.end))) return text;
  // Beside a second script, Vue no longer moves constants out of `<script setup>` for the macros.
  const { hoisted } = macrosIn(source);
  const blanks = hoisted.map((node) => ({
    ...spanOf(node),
    text: `;${textOf(source, node).replace(/[^\r\n]/g, '')}`,
  }));
  const moved = hoisted.map((node) => `${textOf(source, node)};`).join('');
  const lang = scripts[0]?.lang ? ` lang="${scripts[0].lang}"` : '';
  const exported = scripts.length > 0 ? '' : 'export default {};';
  return `${applyEdits(text, blanks)}\n<script${lang}>${moved}${marker}${exported}</script>\n`;
}

/** Svelte 4 knows only `context="module"`, of which Svelte 5 warns in a file with runes. */
function usesRunes({ program }: ParsedSource): boolean {
  let found = false;
  walk(program, ({ node }) => void (found ||= runeOf(node) !== undefined));
  return found;
}
