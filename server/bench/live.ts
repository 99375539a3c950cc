// npm run bench -- live PROJECT SOURCE TEST LINE
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import * as lsp from 'vscode-languageserver-protocol/node';
import { ServerCommand } from '../../shared/protocol';
import { startEditor } from './editor';

const SAVES = 5;

/** Judges all of a project's `src`, and then times a save of TEST with LINE added, which must close a gap in SOURCE. */
export async function benchLive([given, source, test, line]: string[]): Promise<void> {
  if (given === undefined || source === undefined || test === undefined || line === undefined)
    throw new Error('Name a line that closes a gap: npm run bench -- live PROJECT SOURCE TEST LINE');
  const project = path.resolve(process.env.INIT_CWD ?? '.', given);
  const { connection, events, uriOf, open, close } = await startEditor(project);
  const gapLenses = await open(source);
  const save = async (content: string): Promise<void> => {
    writeFileSync(path.join(project, test), content);
    const changes: lsp.FileEvent[] = [{ uri: uriOf(test), type: lsp.FileChangeType.Changed }];
    await connection.sendNotification(lsp.DidChangeWatchedFilesNotification.type, { changes });
  };
  const original = readFileSync(path.join(project, test), 'utf8');
  const rows: object[] = [];
  try {
    const command = { command: ServerCommand.findGaps, arguments: [uriOf('src')] };
    await Promise.all([
      connection.sendRequest(lsp.ExecuteCommandRequest.type, command),
      once(events, 'watching'),
    ]);
    while (rows.length < SAVES) {
      const before = await gapLenses();
      const started = performance.now();
      const ended = once(events, 'watching').then(() => performance.now() - started);
      await save(`${original}\n${line}\n`);
      do {
        const event = await Promise.race([once(events, 'refresh'), ended]);
        if (typeof event === 'number' && (await gapLenses()) === before)
          throw new Error('No lens went away.');
      } while ((await gapLenses()) === before);
      rows.push({
        'lens gone, ms': Math.round(performance.now() - started),
        'all judged, ms': Math.round(await ended),
      });
      await Promise.all([once(events, 'watching'), save(original)]);
    }
    console.table(rows);
  } finally {
    writeFileSync(path.join(project, test), original);
    await close();
  }
}
