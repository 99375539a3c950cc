// npm run bench -- clicks PROJECT SOURCE...
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { ExecuteCommandRequest } from 'vscode-languageserver-protocol/node';
import { ServerCommand } from '../../shared/protocol';
import { startEditor } from './editor';

/** A user looks at a file before the click. */
const READING_MS = 2000;

/** Finds the gaps in one file after another, in one editor. Each click waits until the live run has ended. */
export async function benchClicks([given, ...sources]: string[]): Promise<void> {
  if (given === undefined || sources.length === 0)
    throw new Error('Name the files to judge: npm run bench -- clicks PROJECT SOURCE...');
  const project = path.resolve(process.env.INIT_CWD ?? '.', given);
  if (existsSync(path.join(project, '.ts-oracle')))
    throw new Error('The project has stored results. Move its .ts-oracle folder away first.');
  const { connection, events, uriOf, open, close } = await startEditor(project);
  const rows: Record<string, object> = {};
  try {
    for (const source of sources) {
      const gapLenses = await open(source);
      await setTimeout(READING_MS);
      const idle = once(events, 'watching');
      const started = performance.now();
      const elapsed = (): number => Math.round(performance.now() - started);
      const command = { command: ServerCommand.findGaps, arguments: [uriOf(source)] };
      const ended = connection.sendRequest(ExecuteCommandRequest.type, command).then(elapsed);
      for (let event: unknown; typeof event !== 'number' && (await gapLenses()) === 0;)
        event = await Promise.race([once(events, 'refresh'), ended]);
      rows[source] = { 'first lens, ms': elapsed(), 'all judged, ms': await ended };
      await idle;
    }
    console.table(rows);
  } finally {
    await close();
  }
}
