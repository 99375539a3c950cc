import type { Command } from 'commander';
import { ask, formalize, isQuery, Ledger } from '../../query';
import { loadConfig } from '../../config';
import { plural } from '../../text';
import { querySources } from '../../workspace';
import { printResult, type CommonOptions } from '../output/outcome';
import { addProjectCommand as add } from '../project-command';
import { wholeNumber } from '../whole-number';
import { withWorkspace } from '../with-workspace';

const LISTED = 50;

interface Options extends CommonOptions {
  limit?: number;
  pinned?: boolean;
  remove?: boolean;
  dryRun?: boolean;
  domain?: string;
  fields?: string;
}

export function addQueryCommands(program: Command): void {
  add(
    program,
    'ask <query...>',
    'answer "<ref>, <domain>, <time> AS <schema>", and keep the answer',
    answer,
  ).allowUnknownOption();
  const ledger = program.command('ledger').description('replay and manage the answers that ask has kept');
  add(ledger, 'list', 'list the latest answers', list)
    .option('--limit <n>', 'how many at most', wholeNumber(), LISTED)
    .option('--pinned', 'only those that are pinned');
  add(ledger, 'show <id>', 'replay an answer', show);
  add(ledger, 'pin <id>', 'keep an answer from being collected', pin).option('--remove', 'remove the pin');
  add(ledger, 'gc', 'collect the unpinned answers that are past the retention or the quota', gc).option(
    '--dry-run',
    'only count them',
  );
  add(ledger, 'formalize <name>', 'make a name a versioned schema in ts-oracle.json', define)
    .option('--domain <domain>', 'by default, the one that the name has been asked in')
    .option('--fields <list>', 'separated by commas (default: those of the summary)');
}

/** Moves a query that starts with a dash behind `--`, so that `-V, types, now AS summary` is not read as an option. */
export function withQueryLast(argv: string[]): string[] {
  const query = argv.find((word) => word.startsWith('-') && isQuery(word));
  if (query === undefined || !argv.includes('ask') || argv.includes('--')) return argv;
  return [...argv.filter((word) => word !== query), '--', query];
}

function answer(root: string, options: Options, words: string[]): Promise<number> {
  return withWorkspace(root, async (workspace) =>
    printResult(options, await ask(words.join(' '), await querySources(workspace))),
  );
}

async function show(root: string, options: Options, [id = '']: string[]): Promise<number> {
  return printResult(options, await new Ledger(root).show(id));
}

async function list(root: string, options: Options): Promise<number> {
  const listed = await new Ledger(root).list(options);
  const lines = listed.answers.map(
    ({ id, committedAt, projection, revision, query, pinned: isPinned }) =>
      `${id} ${committedAt.slice(0, 19)}Z r${revision} ${projection.padEnd(11)} ${query}${isPinned ? ' (pinned)' : ''}`,
  );
  const total = `${lines.length} of ${plural(listed.count, 'answer')}, which take ${kilobytes(listed.bytes)}.`;
  return printResult(options, listed, [...lines, total]);
}

async function pin(root: string, options: Options, [given = '']: string[]): Promise<number> {
  const { remove } = options;
  const id = await new Ledger(root).setPinned(given, !remove);
  return printResult(options, { id, pinned: !remove }, [`${id} is ${remove ? 'no longer ' : ''}pinned.`]);
}

async function gc(root: string, options: Options): Promise<number> {
  const counts = await new Ledger(root, await loadConfig(root)).gc(options);
  const { collected, kept, bytes } = counts;
  const summary = `${options.dryRun ? 'Would collect' : 'Collected'} ${plural(collected, 'answer')}.`;
  return printResult(options, counts, [`${summary} That leaves ${kept}, in ${kilobytes(bytes)}.`]);
}

async function define(root: string, options: Options, [name = '']: string[]): Promise<number> {
  const fields = options.fields?.split(/[\s,]+/).filter(Boolean);
  const schema = await formalize(root, { name, domain: options.domain, fields });
  const line = `${schema.name}@${schema.version} of ${schema.domain} has ${schema.fields.join(', ')}.`;
  return printResult(options, schema, [line]);
}

function kilobytes(bytes: number): string {
  return `${Math.ceil(bytes / 1024).toLocaleString('en')} KiB`;
}
