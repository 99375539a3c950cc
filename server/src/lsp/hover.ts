import type { CancellationToken, Hover, HoverParams } from 'vscode-languageserver';
import { gapHover } from './gaps/hover';
import { hoverMarkup } from './protocol/markup';
import type { Session } from './session';
import { typeHover } from './types/hover';

/** LSP has one hover for a place. It has the range of its first section. */
export async function provideHover(
  session: Session,
  params: HoverParams,
  token: CancellationToken,
): Promise<Hover | null> {
  const [types, gaps] = await Promise.all([typeHover(session, params, token), gapHover(session, params)]);
  const sections = [...(types ? [types] : []), ...gaps];
  const { kind, rule } = hoverMarkup(session);
  const value = sections.map(({ paragraphs }) => paragraphs.join('\n\n')).join(rule);
  return sections[0] ? { range: sections[0].range, contents: { kind, value } } : null;
}
