import type { CancellationToken, HoverParams } from 'vscode-languageserver';
import { showControlsInBlock } from '../../../../shared/escape';
import type { BrandDetails, FileRange } from '../../types';
import type { TypeService } from '../../workspace';
import { askTypes } from './ask';
import { fromLspPosition, toLspRange, uriOf } from '../protocol/convert';
import { hoverMarkup, type HoverSection, type Markup } from '../protocol/markup';
import type { Session } from '../session';

const MOST_MAKERS = 8;

/** The end of a link's label, unless it leads to the web, and the start of a bare link to a command. */
const LINK = /\](?=[(:](?!\s*https?:))|<(?=command:)/gi;

export async function typeHover(
  session: Session,
  params: HoverParams,
  token: CancellationToken,
): Promise<HoverSection | null> {
  const { settings } = session;
  if (!settings.types.hover) return null;
  const format = hoverMarkup(session);
  return askTypes(session, params.textDocument.uri, token, async (types, question) => {
    const info = await types.typeAt(question, fromLspPosition(params.position));
    if (!info) return null;
    // The extension follows links to our commands, and a comment must not be able to write one.
    const written = showControlsInBlock(info.documentation);
    const documentation = settings.ownClient ? written.replace(LINK, '$&\u200B') : written;
    const paragraphs = [
      ...(settings.besideTypeScript ? [] : [format.block('typescript', info.display), documentation]),
      ...(info.brand ? describeBrand(types, info.brand, format) : []),
    ].filter(Boolean);
    if (paragraphs.length === 0) return null;
    return { range: toLspRange(info.range), paragraphs };
  });
}

function describeBrand(types: TypeService, brand: BrandDetails, format: Markup): string[] {
  const { name, base, heuristic, declaration, makers } = brand;
  const link = (label: string, { file, range: { start } }: FileRange): string =>
    format.link(label, `${uriOf(types.asGiven(file))}#L${start.line},${start.column}`);
  const where =
    declaration && link(`${types.relative(declaration.file)}:${declaration.range.start.line}`, declaration);
  const title = `${format.strong('Brand')} ${format.code(name)} of ${format.code(base)}${where ? `, declared in ${where}` : ''}.`;
  if (heuristic) return [title, 'This is a guess from how it is written: its type does not resolve.'];
  if (makers.length === 0) return [title, ...(where ? ['No function that makes one was found.'] : [])];
  const links = makers.slice(0, MOST_MAKERS).map((maker) => link(maker.name, maker));
  const more = makers.length > MOST_MAKERS ? ` and ${makers.length - MOST_MAKERS} more` : '';
  return [title, `Made by ${links.join(', ')}${more}.`];
}
