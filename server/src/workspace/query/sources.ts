import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { isCheckedFile } from '../../checks';
import { ChangeFinder } from '../../gaps';
import { lastReviewOf } from '../../health';
import type { QuerySources, ProjectState } from '../../query';
import { findUp, INSTALL_RECORDS, isCodeFile } from '../../files';
import { contentDigest, readTexts, type Edits, type Snapshot, type CheckView } from '../../git';
import { groupBy } from '../../group-by';
import { digest, Lines } from '../../text';
import { installedVersion } from '../../types';
import { readConfig } from '../read-config';
import type { Workspace } from '../workspace';
import { verdictsOn } from './recorded';
import { typeReaders } from './types';

export async function querySources(workspace: Workspace, signal?: AbortSignal): Promise<QuerySources> {
  const { root } = workspace.types;
  return {
    root,
    ...(await readConfig(root)),
    stateAt: async (commit) =>
      stateOf(workspace, { ...(await workspace.checks.snapshot(commit)), commit }, signal),
  };
}

function stateOf(
  { types, checks, syntax, store }: Workspace,
  snapshot: Snapshot,
  signal?: AbortSignal,
): ProjectState {
  const { root } = types;
  const { commit } = snapshot;
  const content = contentDigest(snapshot);
  const files = new Set([...snapshot.files].flatMap(([file, { kind }]) => (kind ? [] : file)));
  const textOf = async (file: string): Promise<string> => (await readTexts(snapshot, [file])).get(file) ?? '';
  const overlays = once(async (): Promise<Edits> =>
    commit === undefined ? new Map() : checks.overlaysOf(commit),
  );
  const findingsIn = async (view: CheckView): ReturnType<ProjectState['findings']> => {
    const { findings, coverage } = await checks.run({ view, all: true, types: false, signal });
    return {
      findings: findings.map(({ path: file, range, rule, severity, message, help, fingerprint }) => ({
        path: file,
        range,
        rule,
        severity,
        message,
        help,
        fingerprint,
      })),
      notCovered: coverage.gaps.map(({ path: file, reason }) => ({ path: file, reason })),
    };
  };
  return {
    commit,
    content,
    files,
    isChecked: isCheckedFile,
    async declarationsIn(file) {
      if (isCodeFile(file)) return syntax.call('declarationsIn', { file, text: await textOf(file) });
      const { functions = [] } = (await checks.metrics([file], commit)).get(file) ?? {};
      const named = groupBy(functions, ({ name }) => (/^[\p{L}\d_.]+$/u.test(name) ? [name] : []));
      return Array.from(named, ([name, own]) => ({
        name,
        nameAt: own[0]?.range.start ?? { line: 1, column: 1 },
        ranges: own.map(({ range }) => range),
      }));
    },
    namesOf: async (file) => syntax.call('namesOf', { file, text: await textOf(file) }),
    async mutant(id) {
      await store.refresh();
      const file = store.files.find((one) =>
        store.resultsOf(one).some(({ mutants }) => mutants.some((mutant) => mutant.id === id)),
      );
      if (!file || !files.has(file)) return undefined;
      const text = await textOf(file);
      const span = (await syntax.call('layOut', { file, text, withMutants: true })).mutants.get(id)?.span;
      return span && { path: file, range: new Lines(text).rangeOf(span) };
    },
    installed: () => installedIn(root, files),
    ...typeReaders(types, async (file) => ({ file, overlays: await overlays(), isSaved: true, signal })),
    findings: once(() =>
      findingsIn(
        commit === undefined
          ? { kind: 'hypothetical', edits: new Map() }
          : { kind: 'tree', tree: commit, base: commit },
      ),
    ),
    findingsSinceHead: () => findingsIn({ kind: 'worktree', mayLackGit: true }),
    metricsOf: (some) => checks.metrics(some, commit),
    graph: once(() => checks.graph(commit)),
    verdictsOn: async (some) => verdictsOn(store, some, new ChangeFinder(root, await overlays())),
    review: () => lastReviewOf(root, content),
  };
}

async function installedIn(root: string, files: ReadonlySet<string>): Promise<string> {
  const manifests = [...files].filter((file) => path.posix.basename(file) === 'package.json').toSorted();
  const compilers = ['package.json', ...manifests].map((file) =>
    installedVersion(path.join(root, file, '..')),
  );
  const records = INSTALL_RECORDS.map((name) =>
    readFile(path.join(findUp(root, name) ?? root, name)).then(digest, () => ''),
  );
  return digest(JSON.stringify([compilers, await Promise.all(records)]));
}

function once<Result>(work: () => Promise<Result>): () => Promise<Result> {
  let result: Promise<Result> | undefined;
  return () => (result ??= work());
}
