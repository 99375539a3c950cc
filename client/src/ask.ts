import {
  commands,
  Location,
  ProgressLocation,
  ViewColumn,
  window,
  type LocationLink,
  type TextEditor,
  type Uri,
} from 'vscode';
import { ServerCommand } from '../../shared/protocol';
import type { Connection } from './lsp/connection';
import { folderFor } from './folders';
import type { ReadOnlyDocuments } from './read-only-documents';
import type { Server } from './lsp/server';

const ABOUT_THE_PROJECT = '., health, now AS verdict';

/** Asks queries, and opens their answers. */
export class Asker {
  constructor(
    private readonly server: Server,
    private readonly documents: ReadOnlyDocuments,
  ) {}

  /** The user edits a query about what is under the cursor. */
  async prompt(): Promise<void> {
    const connection = await this.server.connect();
    if (!connection) return;
    const editor = window.activeTextEditor;
    const start = editor && (await startingQuery(connection, editor));
    const uri = start?.uri ?? (await folderFor(editor?.document.uri))?.uri;
    const query =
      uri &&
      (await window.showInputBox({
        title: 'Ask',
        prompt: '<ref>, <domain>, <time> AS <schema>',
        value: start?.query ?? ABOUT_THE_PROJECT,
      }));
    if (uri && query) await this.answer(uri.toString(), query);
  }

  /** `uri` can be any URI in the workspace folder that the query is about. */
  async answer(uri: string, query: string): Promise<unknown> {
    const answer = await window.withProgress({ location: ProgressLocation.Window, title: 'Asking' }, () =>
      this.server.execute<{ id?: string }>(ServerCommand.answer, [uri, query]),
    );
    if (answer?.id === undefined) return answer;
    const document = this.documents.put(
      { path: `/answer ${answer.id}.json` },
      `${JSON.stringify(answer, undefined, 2)}\n`,
    );
    await window.showTextDocument(document, {
      viewColumn: ViewColumn.Beside,
      preserveFocus: true,
      preview: true,
    });
    return answer;
  }
}

/** A query about the declaration of the name under the cursor, or else about the code around the cursor. */
async function startingQuery(
  connection: Connection,
  { document, selection }: TextEditor,
): Promise<{ uri: Uri; query: string } | undefined> {
  const definitions = await commands.executeCommand<(Location | LocationLink)[]>(
    'vscode.executeDefinitionProvider',
    document.uri,
    selection.active,
  );
  const places = [
    ...definitions.map((one) =>
      'uri' in one ? one : new Location(one.targetUri, one.targetSelectionRange ?? one.targetRange),
    ),
    new Location(document.uri, selection),
  ];
  for (const { uri, range } of places.filter((place) => !place.uri.path.includes('/node_modules/'))) {
    const query = await connection.queryAt(uri, range.start);
    if (query) return { uri, query };
  }
  return undefined;
}
