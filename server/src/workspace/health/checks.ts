import { version } from '../../../../package.json';
import { listOf, type SignalSource, type MeasuredSignals } from '../../health';
import type { CheckResult } from '../../checks';
import { isCompilerConfig } from '../../files';
import { git } from '../../git';
import { Refusal } from '../../refusal';
import { digest, quote } from '../../text';
import { installedVersion } from '../../types';
import type { CheckService } from '../check-service';
import { isBelow, type Subject } from './subject';

const RECENT_COMMITS = 200;

/** The findings that the worktree introduces against `HEAD`, and each file's ignore comments, importers and commits. */
export function checksGauge(
  checks: CheckService,
  subject: Subject,
  { content, readOnly }: { content: () => Promise<string>; readOnly: boolean },
): SignalSource<MeasuredSignals['checks']> {
  const { root, config } = subject;
  const basisNow = async (): Promise<string> => {
    const head = git(root, 'rev-parse', '--verify', '--quiet', 'HEAD').catch(() => '');
    return digest(
      JSON.stringify([
        version,
        config,
        installedVersion(root),
        subject.notInstalled,
        subject.native ?? false,
        ...(await Promise.all([content(), head])),
      ]),
    );
  };
  return {
    async measure() {
      // Taken first, so that a change meanwhile leaves the signal stale.
      const basis = await basisNow();
      const [found, recentCommits] = await Promise.all([
        introducedIn(checks, subject, readOnly),
        churnOf(root),
      ]);
      const census = await checks.census({ readOnly });
      const ignores = census.flatMap(({ path, ignores: own }) =>
        own.map(({ names, range }) => ({
          path,
          ...range.start,
          text: `It ignores ${quote(names.join(', '))}.`,
        })),
      );
      const value = {
        ...found,
        ignores: listOf(ignores),
        importers: census
          .filter(({ importers }) => importers > 0)
          .map(({ path, importers }): [string, number] => [path, importers]),
        recentCommits,
      };
      // Installing a missing checker changes nothing that the basis covers.
      return { value, basis: subject.native && found.unknown ? '' : basis };
    },
    isCurrent: async (basis) => basis === (await basisNow()),
  };
}

async function introducedIn(
  checks: CheckService,
  subject: Subject,
  readOnly: boolean,
): Promise<Pick<MeasuredSignals['checks'], 'introduced' | 'unknown'>> {
  try {
    const { findings, coverage, withoutTypes } = await checkWorktree(checks, subject, readOnly);
    // The compiler's errors are a signal of their own.
    const blocking = findings.filter(({ severity, rule }) => severity !== 'hint' && rule !== 'types/error');
    const places = blocking.map(({ path, range, rule, message, help }) => ({
      path,
      ...range.start,
      text: `${rule}: ${message} ${help}`,
    }));
    const missed = coverage.gaps.find(
      ({ required, path }) => required && !isBelow(subject.notInstalled, path),
    );
    return {
      introduced: listOf(
        places,
        blocking.map(({ fingerprint }) => fingerprint),
      ),
      unknown: missed
        ? `Some files could not be checked, such as ${quote(missed.path)}: ${missed.reason}`
        : withoutTypes,
    };
  } catch (error) {
    if (!(error instanceof Refusal) || error.kind !== 'no-git') throw error;
    return {
      introduced: listOf([]),
      unknown: 'This is not a git repository, so there is no change to check.',
    };
  }
}

/** With types where the project has them, as the editor checks it. `withoutTypes` says why that failed. */
async function checkWorktree(
  checks: CheckService,
  { own, native, signal }: Subject,
  readOnly: boolean,
): Promise<CheckResult & { withoutTypes?: string }> {
  const run = (types: boolean): Promise<CheckResult> =>
    checks.run({ view: { kind: 'worktree' }, types, native, readOnly, signal });
  if (!own.some(isCompilerConfig)) return run(false);
  try {
    return await run(true);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { ...(await run(false)), withoutTypes: `The rules that need types did not run. ${error.message}` };
  }
}

/** For each file, how many of the last commits below the root changed it. */
async function churnOf(root: string): Promise<[string, number][]> {
  const paths = ['--name-only', '--relative', '--no-renames', '--no-follow', '--root', '-z'];
  const log = ['log', '--no-merges', '--no-show-signature', '--format=', `--max-count=${RECENT_COMMITS}`];
  const listed = await git(root, ...log, ...paths, '--', '.').catch(() => '');
  const commits = new Map<string, number>();
  for (const file of listed.split('\0').filter(Boolean)) commits.set(file, (commits.get(file) ?? 0) + 1);
  return [...commits];
}
