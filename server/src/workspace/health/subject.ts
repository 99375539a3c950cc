import { realpath } from 'node:fs/promises';
import { otherLanguagesIn } from '../../checks';
import type { Config } from '../../config';
import { matchesAny } from '../../files';
import { listProjectFiles } from '../../git';
import { readConfig } from '../read-config';
import { findNotInstalled } from './not-installed';

/** Projects that are broken on purpose live here. */
const FIXTURES = /(?:^|\/)(?:__)?fixtures?(?:__)?\//;

/** What one review reads about the project at its start. */
export interface Subject {
  /** A real path. */
  root: string;
  /** The defaults, while the project's own is not valid. */
  config: Config;
  problem?: { cause: string; fix: string };
  listed: string[];
  /** The listed files that are neither excluded, nor a fixture, nor in a package that is not installed. */
  own: string[];
  /** The folders of such packages. */
  notInstalled: string[];
  isExcluded: (file: string) => boolean;
  node: string;
  /** Whether the checks also ask the other languages' own checkers. */
  native?: boolean;
  signal: AbortSignal;
}

export async function readSubject(
  givenRoot: string,
  options: Pick<Subject, 'node' | 'native' | 'signal'>,
): Promise<Subject> {
  const root = await realpath(givenRoot);
  const [listed, { config, problem }] = await Promise.all([listProjectFiles(root), readConfig(root)]);
  const isExcluded = matchesAny(config.exclude);
  const wanted = listed.filter((file) => !isExcluded(file) && !FIXTURES.test(file));
  const notInstalled = await findNotInstalled(root, wanted);
  const own = wanted.filter((file) => !isBelow(notInstalled, file));
  return {
    root,
    config,
    problem,
    listed,
    own,
    notInstalled,
    isExcluded,
    node: options.node,
    native: options.native && otherLanguagesIn(own).length > 0,
    signal: options.signal,
  };
}

export function isBelow(folders: string[], file: string): boolean {
  return folders.some((folder) => file.startsWith(`${folder}/`));
}
