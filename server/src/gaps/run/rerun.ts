import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { loadConfig } from '../../config';
import { relativeTo } from '../../files';
import { runBare } from '../baseline/fresh-baseline';
import { BaselineRefusal, failingBaseline } from '../baseline/refusals';
import type { RunServices } from './prepare';
import { assignRunners, noRunner } from '../runners/detect';
import { withScratch } from '../scratch';
import { passesAsScript } from './set-up';

/** Runs the test command of the packages in these folders. Where one fails, it refuses as a run would. */
export async function rerunBaselines(
  givenRoot: string,
  { folders, node }: { folders: string[]; node: string },
  { signal, onBaseline }: Pick<RunServices, 'signal' | 'onBaseline'>,
): Promise<void> {
  const root = await realpath(givenRoot);
  const manifests = folders.map((folder) => path.join(folder, 'package.json'));
  const { gaps } = await loadConfig(root);
  const { runners } = await assignRunners(root, manifests, gaps);
  if (runners.size === 0) throw await noRunner(root, folders[0]);
  const refusals: BaselineRefusal[] = [];
  await withScratch(async (scratch) => {
    for (const [runner, own] of runners) {
      const context = { root, scratch, node, signal, tests: gaps.tests };
      const { failure } = await runBare({ runner, context });
      const hasFailed = failure && !(await passesAsScript(runner, context));
      const refusal = hasFailed ? await failingBaseline(context, runner, failure) : undefined;
      if (refusal && !(refusal instanceof BaselineRefusal)) throw refusal;
      signal.throwIfAborted();
      if (refusal) refusals.push(refusal);
      for (const manifest of own)
        await onBaseline(
          relativeTo(root, path.join(root, manifest, '..')),
          refusal?.outcome ?? { status: 'passing' },
        );
    }
  });
  if (refusals[0]) throw refusals[0];
}
