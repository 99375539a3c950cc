import type { Command } from 'commander';
import { ask, formalize, isQuery, Ledger, type Envelope } from '../../query';
import { loadConfig } from '../../config';
import { plural } from '../../text';
import { querySources } from '../../workspace';
import { inProject, printResult, type CommonOptions } from '../output/outcome';
import { wholeNumber } from '../whole-number';
import { withWorkspace } from '../with-workspace';

const LISTED = 50;

interface Options extends CommonOptions {
  limit: number;
  pinned?: boolean;
  remove?: boolean;
  dryRun?: boolean;
  domain?: string;
  fields?: string;
}

/** Returns the value for `--json`, and the lines to print otherwise. */
type Action = (root: string, options: Options, words: string[]) => Promise<[object, string[]?]>;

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
  add(ledger, 'show <id>', 'replay an answer', async (root, _, [id = '']) => [
    await new Ledger(root).show(id),
  ]);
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

function add(parent: Command, usage: string, description: string, action: Action): Command {
  return parent
    .command(usage)
    .description(description)
    .action(function () {
      const options = this.optsWithGlobals<Options>();
      return inProject(options, async (root) =>
        printResult(options, ...(await action(root, options, this.args))),
      );
    });
}

function answer(root: string, _: Options, words: string[]): Promise<[Envelope]> {
  return withWorkspace(root, async (workspace) => [
    await ask(words.join(' '), await querySources(workspace)),
  ]);
}

async function list(root: string, { limit, pinned }: Options): ReturnType<Action> {
  const listed = await new Ledger(root).list({ limit, pinned });
  const lines = listed.answers.map(
    ({ id, committedAt, projection, revision, query, pinned: isPinned }) =>
      `${id} ${committedAt.slice(0, 19)}Z r${revision} ${projection.padEnd(11)} ${query}${isPinned ? ' (pinned)' : ''}`,
  );
  const total = `${lines.length} of ${plural(listed.count, 'answer')}, which take ${kilobytes(listed.bytes)}.`;
  return [listed, [...lines, total]];
}

async function pin(root: string, { remove }: Options, [given = '']: string[]): ReturnType<Action> {
  const id = await new Ledger(root).setPinned(given, !remove);
  return [{ id, pinned: !remove }, [`${id} is ${remove ? 'no longer ' : ''}pinned.`]];
}

async function gc(root: string, { dryRun }: Options): ReturnType<Action> {
  const counts = await new Ledger(root, await loadConfig(root)).gc({ dryRun });
  const { collected, kept, bytes } = counts;
  const summary = `${dryRun ? 'Would collect' : 'Collected'} ${plural(collected, 'answer')}.`;
  return [counts, [`${summary} That leaves ${kept}, in ${kilobytes(bytes)}.`]];
}

async function define(root: string, { domain, fields }: Options, [name = '']: string[]): ReturnType<Action> {
  const schema = await formalize(root, { name, domain, fields: fields?.split(/[\s,]+/).filter(Boolean) });
  return [schema, [`${schema.name}@${schema.version} of ${schema.domain} has ${schema.fields.join(', ')}.`]];
}

function kilobytes(bytes: number): string {
  return `${Math.ceil(bytes / 1024).toLocaleString('en')} KiB`;
}
