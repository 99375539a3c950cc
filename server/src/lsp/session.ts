import type { ClientCapabilities, Connection, TextDocuments } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { isSameIgnoringCase } from '../files';
import { readTextIfPresent } from '../text';
import { pathOf } from './protocol/convert';
import type { Roots } from './roots';
import type { Settings } from './settings';

/** What the server knows of its one client. */
export interface Session {
  readonly connection: Connection;
  readonly documents: TextDocuments<TextDocument>;
  readonly roots: Roots;
  capabilities: ClientCapabilities;
  settings: Settings;
}

/** By path, since clients differ in which characters of a URI they escape. */
export function openDocumentAt({ documents, roots }: Session, path: string): TextDocument | undefined {
  return documents
    .all()
    .find(({ uri }) => isSameIgnoringCase(pathOf(uri) ?? '', path) && roots.pathOf(uri) === path);
}

/** A file's text, with unsaved edits. Empty for a missing file, which a mutant in the config may name. */
export async function textAt(session: Session, path: string): Promise<string> {
  return openDocumentAt(session, path)?.getText() ?? (await readTextIfPresent(path)) ?? '';
}
