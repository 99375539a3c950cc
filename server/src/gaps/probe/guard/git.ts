// Git finds its repository by itself, so the same command line can act on another.
import { paths } from '../paths';
import { lookAt } from '../real-fs';

/** The subcommands that always change a repository or its files, after any `-c name=value`. */
const CHANGES =
  /\bgit(?:\.exe)?(?: +-c +\S+| +--[\w-]+)* +(?:add|am|checkout|cherry-pick|commit|merge|pull|rebase|reset|restore|revert|stash(?! +(?:list|show))|switch)(?![\w-])/;
const NAMES_ANOTHER = /\b(?:cd|init|clone|GIT_DIR)\b/;

/** Those around the folder of a program, and if it is git, around the paths that it names. */
export function repositoriesFor(line: string[], folder: string, named: string[]): string[] {
  const places = /\bgit\b/.test(line.join(' ')) ? [folder, ...named] : [folder];
  return [...new Set(places.map(repositoryOf))].filter(Boolean).toSorted();
}

export function changesRepositoryOf(
  root: string,
  line: string[],
  env: Record<string, unknown>,
  folder: string,
): boolean {
  const text = line.join(' ');
  if (!CHANGES.test(text) || NAMES_ANOTHER.test(text) || env.GIT_DIR) return false;
  return repositoryOf(folder) !== '' && repositoryOf(folder) === repositoryOf(root);
}

function repositoryOf(place: string): string {
  if (lookAt(paths.join(place, '.git'))) return place;
  return paths.dirname(place) === place ? '' : repositoryOf(paths.dirname(place));
}
