// Git finds its repository by itself, so the same command line can act on another.
import { paths, toRealPath } from '../paths';
import { lstatIfPresent } from '../real-fs';

/** These read, or do the same however often they are run. No test has to take them back. */
const HARMLESS = new Set(
  [
    'blame cat-file check-attr check-ignore clean clone count-objects describe diff diff-files diff-index diff-tree',
    'for-each-ref grep hash-object help init log ls-files ls-remote ls-tree merge-base name-rev rev-list rev-parse',
    'shortlog show show-ref status var version',
  ].flatMap((names) => names.split(' ')),
);
/** These only read while they are given no more than so many words, or one of `LISTING`. */
const READS_UP_TO: Record<string, number> = { branch: 0, tag: 0, remote: 0, config: 1, 'symbolic-ref': 1 };
const LISTING = /^(?:list|show|get|get-url|-l|--(?:list|get.*|contains|points-at|merged))$/;
const WITH_VALUE = /^(?:-[cC]|--git-dir|--work-tree)$/;

/** The repositories around the folder of a program, and if it is git, around the paths that it names. */
export function repositoriesFor(line: string[], folder: string, named: string[]): string[] {
  const places = /\bgit\b/i.test(line.join(' ')) ? [folder, ...named] : [folder];
  return [...new Set(places.map(repositoryOf))].filter(Boolean).toSorted();
}

/** Whether some commands, each as its words, change the repository that holds the project. */
export function changesRepositoryOf(root: string, commands: string[][], start: string): boolean {
  const own = repositoryOf(root);
  let folder = start;
  for (const words of commands) {
    // cmd.exe takes `/d` to change the drive too.
    if (/^(?:cd|chdir|pushd)$/i.test(words[0] ?? ''))
      folder = paths.resolve(folder, words[/^\/d$/i.test(words[1] ?? '') && words[2] ? 2 : 1] ?? '');
    const at = words.findIndex((word) => /^git(?:\.exe)?$/i.test(paths.basename(word)));
    if (at < 0) continue;
    const { place, subcommand, args } = readGitCall(words.slice(at + 1), folder);
    // The commands after it act on the new repository, which is not there yet.
    if (subcommand === 'init' || subcommand === 'clone') return false;
    if (own !== '' && repositoryOf(toRealPath(place)) === own && !onlyReads(subcommand, args)) return true;
  }
  return false;
}

function readGitCall(
  words: string[],
  folder: string,
): { place: string; subcommand?: string; args: string[] } {
  const rest = words.flatMap((word) =>
    /^--(?:git-dir|work-tree)=/.test(word) ? word.split(/=(.*)/s, 2) : word,
  );
  let place = folder;
  while (rest[0]?.startsWith('-')) {
    const flag = rest.shift() ?? '';
    const value = WITH_VALUE.test(flag) ? rest.shift() : undefined;
    if (value !== undefined && flag !== '-c') place = paths.resolve(place, value);
  }
  return { place, subcommand: rest[0], args: rest.slice(1) };
}

function onlyReads(subcommand: string | undefined, args: string[]): boolean {
  if (subcommand === undefined || HARMLESS.has(subcommand) || LISTING.test(args[0] ?? '')) return true;
  const words = args.filter((word) => !word.startsWith('-') || word.startsWith('--unset'));
  return words.length <= (READS_UP_TO[subcommand] ?? -1);
}

function repositoryOf(place: string): string {
  if (lstatIfPresent(paths.join(place, '.git'))) return place;
  return paths.dirname(place) === place ? '' : repositoryOf(paths.dirname(place));
}
