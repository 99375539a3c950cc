// Finds the code that `close` and `prove` are about, where the request does not name it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { loadConfig } from '../config';
import { isScriptFile } from '../files';
import {
  defaultSources,
  isGap,
  type GapRequest,
  type GapRun,
  type JudgedMutant,
  type Mutant,
  type ProveRequest,
  type ProveResult,
  type Target,
} from '../gaps';
import { Refusal } from '../refusal';
import type { RunObserver, Workspace } from './workspace';

/** For a request with `close`. Where that names gaps and no code, only the functions of those gaps are judged. */
export async function closeGaps(
  workspace: Workspace,
  request: GapRequest,
  observer: RunObserver,
): Promise<GapRun> {
  const needsTargets = request.targets.length === 0 && request.since === undefined;
  const targets: Target[] = [...request.targets];
  for (const id of (needsTargets && request.close?.ids) || []) {
    const { file, symbol } = await locate(workspace, id, request, observer);
    targets.push({ path: file, symbols: [symbol] });
  }
  return workspace.findGaps({ ...request, targets }, observer);
}

async function locate(
  workspace: Workspace,
  id: string,
  request: GapRequest,
  observer: RunObserver,
): Promise<Mutant> {
  const known = (await storedMutants(workspace)).find((mutant) => mutant.id === id);
  if (known) return known;
  const { results } = await workspace.findGaps({ ...request, close: undefined, mutantId: id }, observer);
  const [found] = Object.values(results.files).flatMap(({ mutants }) => mutants);
  if (found) return found;
  throw new Refusal('Stopped before the gap was found.', 'Ask for it again.');
}

/** With no targets, it tries the text on what that imports, and on the functions that are known to have gaps. */
export async function proveTest(
  workspace: Workspace,
  request: GapRequest & { prove: ProveRequest },
  observer: RunObserver,
): Promise<GapRun & { proof: ProveResult }> {
  const { root, syntax } = workspace;
  const { file, text } = request.prove;
  if (!isScriptFile(file))
    throw new Refusal(`${file} is no JavaScript or TypeScript file.`, 'Give the path of a test file.');
  const imported = defaultSources(
    await syntax.call('filesImportedBy', { root, file, text }),
    await loadConfig(root),
  );
  const gaps = (await storedMutants(workspace)).filter(
    (mutant) => isGap(mutant) && !imported.includes(mutant.file),
  );
  const known = gaps
    .map(({ file: path, symbol }) => ({ path, symbols: [symbol] }))
    .filter(({ path }) => existsSync(join(root, path)));
  const targets =
    request.targets.length > 0 ? request.targets : [...imported.map((path) => ({ path })), ...known];
  const run = await workspace.findGaps({ ...request, targets }, observer);
  if (run.proof) return { ...run, proof: run.proof };
  if (run.stopped) throw new Refusal('The run was stopped.', 'Ask for it again.');
  throw new Refusal(
    `${file} cannot be tried: the runner does not run it in a test worker, or its saved text fails to load.`,
    'Name a test file that passes, or a new one, in the package of the targets. Or save the test, and call gaps.',
  );
}

async function storedMutants({ store }: Workspace): Promise<JudgedMutant[]> {
  await store.refresh();
  return store.files.flatMap((file) => store.resultsOf(file)).flatMap(({ mutants }) => mutants);
}
