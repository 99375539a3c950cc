// Finds the people responsible for a file.
import path from 'node:path';
import picomatch from 'picomatch';
import { findUp, relativeTo } from '../../files';
import { git } from '../../git';
import { readTextIfPresent } from '../../text';

/** The first of these files that exists is used. */
const PLACES = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS', '.gitlab/CODEOWNERS'];
const COMMITS_ASKED = 20;

export interface Route {
  owners: string[];
  by: 'CODEOWNERS' | 'git history';
}

/** By root-relative path. A file that neither source knows is left out. */
export async function routesFor(root: string, files: string[]): Promise<Map<string, Route>> {
  const top = findUp(root, '.git') ?? root;
  const texts = await Promise.all(PLACES.map((place) => readTextIfPresent(path.join(top, place))));
  const ownersOf = parseCodeOwners(texts.find((text) => text !== undefined) ?? '');
  const routes = new Map<string, Route>();
  for (const file of files) {
    const owners = ownersOf(relativeTo(top, path.join(root, file)));
    const author = owners.length > 0 ? undefined : await mainAuthor(root, file);
    if (owners.length > 0) routes.set(file, { owners, by: 'CODEOWNERS' });
    else if (author) routes.set(file, { owners: [author], by: 'git history' });
  }
  return routes;
}

/** As on GitHub, the last matching line wins, even if it names no owner. */
export function parseCodeOwners(text: string): (file: string) => string[] {
  const rules = text.split(/\r?\n/).flatMap((line) => {
    const [pattern, ...owners] = line.replace(/(?:^|\s)#.*/, '').match(/(?:\\.|\S)+/g) ?? [];
    return pattern === undefined ? [] : { matches: matcherFor(pattern), owners };
  });
  return (file) => rules.findLast(({ matches }) => matches(file))?.owners ?? [];
}

function matcherFor(pattern: string): (file: string) => boolean {
  // Only `*` and `?` are wild.
  const literal = pattern.replace(/\\(.)/g, '$1').replace(/[\\[\]{}()!+@|]/g, '\\$&');
  const name = literal.replace(/^\/|\/$/g, '');
  const glob = name === '' ? '**' : /\/./.test(literal) ? name : `**/${name}`;
  const globs = literal.endsWith('/')
    ? [`${glob}/**/*`]
    : literal.endsWith('/*')
      ? [glob]
      : [glob, `${glob}/**`];
  const matches = picomatch(globs, { dot: true, nonegate: true });
  return (file) => matches(file);
}

async function mainAuthor(root: string, file: string): Promise<string | undefined> {
  const options = [
    '--no-merges',
    '--no-commit-header',
    '--format=%aN',
    '--encoding=UTF-8',
    `--max-count=${COMMITS_ASKED}`,
  ];
  const listed = await git(root, '--literal-pathspecs', 'rev-list', ...options, 'HEAD', '--', file).catch(
    () => '',
  );
  const authors = listed.split('\n').filter((name) => name && !name.endsWith('[bot]'));
  const commitsOf = (name: string): number => authors.filter((other) => other === name).length;
  return authors.toSorted((a, b) => commitsOf(b) - commitsOf(a))[0];
}
