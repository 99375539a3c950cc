// npm run bench -- close PROJECT [TARGET...] [--confirm COMMAND | --clicks]
import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import * as lsp from 'vscode-languageserver-protocol/node';
import { ServerCommand, type CloseOutcome } from '../../shared/protocol';
import type { CloseResult, JudgedMutant } from '../src/gaps';
import { Lines } from '../src/text';
import { startEditor } from './editor';

const CLI = path.join(__dirname, '..', '..', 'dist', 'cli.js');
const MOST_CLICKS = 15;

export async function benchClose(args: string[]): Promise<void> {
  const options = { clicks: { type: 'boolean' }, confirm: { type: 'string' } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [given, ...targets] = positionals;
  if (given === undefined) throw new Error('Name a project: npm run bench -- close PROJECT [TARGET...]');
  const project = path.resolve(process.env.INIT_CWD ?? '.', given);
  if (values.clicks) await timeClicks(project, targets);
  else countClosed(project, targets, values.confirm);
}

/** Applies the diff, judges the targets again, and takes the diff out. `command` runs the test files that follow it. */
function countClosed(project: string, targets: string[], command: string | undefined): void {
  const run = (...words: string[]): string =>
    execFileSync(process.execPath, [CLI, ...words, ...targets, '--json'], {
      cwd: project,
      encoding: 'utf8',
      stdio: 'pipe',
      maxBuffer: 2 ** 28,
    });
  const judge = (): { gaps: { open: number }; mutants: JudgedMutant[] } =>
    JSON.parse(run('gaps', '--no-witnesses'));
  const before = judge();
  const started = performance.now();
  const { closed, open, diff }: CloseResult = JSON.parse(run('close'));
  const seconds = Math.round((performance.now() - started) / 1000);
  const claims = closed.flatMap(({ file, mutants }) => mutants.map((id) => ({ id, test: file })));
  const apply = (...flags: string[]): unknown =>
    diff && execFileSync('git', ['apply', ...flags], { cwd: project, input: diff });
  apply();
  try {
    const passes = (test: string): boolean =>
      spawnSync(`${command} ${test}`, { cwd: project, shell: true }).status === 0;
    const confirms = ({ id, test }: (typeof claims)[0]): boolean =>
      before.mutants.some((mutant) => mutant.id === id && withMutant(project, mutant, () => !passes(test)));
    if (command && ![...new Set(claims.map(({ test }) => test))].every(passes))
      throw new Error('A file fails with its new tests.');
    console.table({
      gaps: before.gaps.open,
      'gaps after': judge().gaps.open,
      mutants: claims.length + open.length,
      'claimed kills': claims.length,
      ...(command && { confirmed: claims.filter(confirms).length }),
      tests: closed.length,
      'close, s': seconds,
    });
  } finally {
    apply('--reverse');
  }
}

function withMutant(
  project: string,
  { file, location, replacement }: JudgedMutant,
  work: () => boolean,
): boolean {
  const absolute = path.join(project, file);
  const text = readFileSync(absolute, 'utf8');
  const { start, end } = new Lines(text).spanOf(location);
  writeFileSync(absolute, text.slice(0, start) + replacement + text.slice(end));
  try {
    return work();
  } finally {
    writeFileSync(absolute, text);
  }
}

/** Finds the gaps in some files, and then clicks lenses that offer a test, each once the live run has ended. */
async function timeClicks(project: string, files: string[]): Promise<void> {
  const { connection, events, uriOf, open, close } = await startEditor(project);
  const execute = async (
    command: string,
    commandArguments: unknown[] = [],
  ): Promise<{ answer: CloseOutcome; ms: number }> => {
    const [idle, started] = [once(events, 'watching'), performance.now()];
    const answer = await connection.sendRequest(lsp.ExecuteCommandRequest.type, {
      command,
      arguments: commandArguments,
    });
    const ms = Math.round(performance.now() - started);
    await idle;
    return { answer, ms };
  };
  const offers: lsp.Command[] = [];
  const rows: { lens: string; ms: number; files: number }[] = [];
  try {
    for (const file of files) {
      await open(file);
      await execute(ServerCommand.findGaps, [uriOf(file)]);
      const lenses = await connection.sendRequest(lsp.CodeLensRequest.type, {
        textDocument: { uri: uriOf(file) },
      });
      offers.push(
        ...(lenses ?? []).flatMap(({ command }) =>
          command?.command === ServerCommand.closeGap ? command : [],
        ),
      );
    }
    for (const lens of offers.filter((_, at) => at % Math.ceil(offers.length / MOST_CLICKS) === 0)) {
      const { answer, ms } = await execute(lens.command, lens.arguments);
      rows.push({
        lens: lens.title.slice(0, 90),
        ms,
        files: answer.status === 'done' ? answer.files.length : 0,
      });
    }
    console.table(rows);
    console.log(`Median: ${rows.map(({ ms }) => ms).toSorted((a, b) => a - b)[rows.length >> 1]} ms`);
  } finally {
    await close();
  }
}
