import { realpath } from 'node:fs/promises';
import type { Config } from '../../config';
import { matchesAny } from '../../files';
import { listProjectFiles } from '../../git';
import { readConfig } from '../read-config';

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
  /** The listed files that are neither excluded nor a fixture. */
  own: string[];
  isExcluded: (file: string) => boolean;
  node: string;
  signal: AbortSignal;
}

export async function readSubject(
  givenRoot: string,
  options: Pick<Subject, 'node' | 'signal'>,
): Promise<Subject> {
  const root = await realpath(givenRoot);
  const [listed, { config, problem }] = await Promise.all([listProjectFiles(root), readConfig(root)]);
  const isExcluded = matchesAny(config.exclude);
  const own = listed.filter((file) => !isExcluded(file) && !FIXTURES.test(file));
  return { root, config, problem, listed, own, isExcluded, node: options.node, signal: options.signal };
}
