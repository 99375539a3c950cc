// Diagnostics and completions for a query that is being written. Nothing here writes to the ledger.
import { foldersAbove } from '../files';
import { git } from '../git';
import { domainNamed, DOMAINS } from './domains';
import { PARTS, printPart, scan, type QueryPart } from './grammar';
import { resolveSchema } from './resolve';
import { schemasOf } from './schemas';
import type { QuerySources } from './sources';

const MOST_REVISIONS = 100;

interface Remark {
  start: number;
  end: number;
  /** True for a syntax error. Otherwise the query still gets an answer, through a fallback. */
  isError: boolean;
  message: string;
}

interface Suggestion {
  label: string;
  /** The label, quoted if the grammar needs it. */
  text: string;
  detail?: string;
}

/** Whether a line of a `.oracle` file is neither blank nor a comment. */
export function isQueryLine(line: string): boolean {
  return /^\s*[^\s#]/.test(line);
}

export function remarksOn(line: string, sources: Pick<QuerySources, 'config'>): Remark[] {
  const { parts, error } = scan(line);
  const [, domain, , schema] = parts;
  if (error)
    return [
      { start: error.offset, end: line.length, isError: true, message: `${error.problem}. ${error.fix}` },
    ];
  if (!domain || !schema) return [];
  const { reasons } = resolveSchema({ domain: domain.value, schema: schema.value }, sources);
  const [{ start, end }, message] = reasons.policy
    ? [domain, reasons.policy]
    : [schema, reasons['pre-schema']];
  return message ? [{ start, end, isError: false, message }] : [];
}

/** A suggestion replaces the text from `start` to `end`. */
export async function suggestionsAt(
  line: string,
  offset: number,
  sources: QuerySources,
): Promise<{ part: QueryPart; start: number; end: number; suggestions: Suggestion[] } | undefined> {
  const { parts } = scan(line.slice(0, offset));
  const [typed, part] = [parts.at(-1), PARTS[parts.length - 1]];
  if (!typed || !part) return undefined;
  if (typed.end < offset && typed.value !== '')
    return part === 'time'
      ? { part, start: offset, end: offset, suggestions: [{ label: 'AS', text: 'AS ' }] }
      : undefined;
  const domain = domainNamed(parts[1]?.value ?? '');
  const choices: Record<QueryPart, () => Promise<[string, string?][]>> = {
    ref: () => refsLike(typed.value, sources),
    domain: async () => DOMAINS.map(({ name, description }) => [name, description]),
    time: async () => [['now', 'the files as they are saved'], ...(await revisionsIn(sources.root))],
    schema: async () =>
      domain ? schemasOf(domain, sources.config).map(({ name, fields }) => [name, fields.join(', ')]) : [],
  };
  const suggestions = (await choices[part]()).map(([label, detail]) => ({
    label,
    text: printPart(label),
    detail,
  }));
  const whole = scan(line).parts[parts.length - 1];
  return {
    part,
    start: typed.start,
    end: whole?.start === typed.start ? Math.max(whole.end, offset) : offset,
    suggestions,
  };
}

async function refsLike(typed: string, sources: QuerySources): Promise<[string, string?][]> {
  const state = await sources.stateAt();
  const [file = ''] = typed.split('#');
  if (typed.includes('#') && state.files.has(file))
    return (await state.declarationsIn(file)).map(({ name }) => [`${file}#${name}`]);
  const files = [...state.files].filter((one) => state.isChecked(one)).toSorted();
  const folders = new Set(files.flatMap(foldersAbove).toSorted());
  return [
    ['.', 'the project'],
    ...Array.from(folders, (folder): [string, string] => [folder, 'folder']),
    ...files.map((one): [string] => [one]),
  ];
}

async function revisionsIn(root: string): Promise<[string, string?][]> {
  const options = [
    '--sort=-creatordate',
    `--count=${MOST_REVISIONS}`,
    '--format=%(refname:short) %(creatordate:short)',
  ];
  const listed = await git(root, 'for-each-ref', ...options, 'refs/heads', 'refs/tags', 'refs/remotes').catch(
    () => '',
  );
  const named = Array.from(listed.matchAll(/^(\S+) (.*)$/gm), ([, name = '', date]): [string, string?] => [
    name,
    date,
  ]);
  return named.length > 0 ? [['HEAD', 'the last commit'], ...named] : [];
}
