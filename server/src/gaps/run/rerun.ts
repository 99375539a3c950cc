import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { loadConfig } from '../../config';
import { relativeTo } from '../../files';
import { freshBaseline } from '../baseline/measure-suite';
import { BaselineRefusal } from '../baseline/refusals';
import type { RunServices } from './prepare';
import { assignRunners, noRunner } from '../runners/detect';
import { withScratch } from '../scratch';

/** Runs the test command of the packages in these folders. Where one fails, it refuses as a run would. */
export async function rerunBaselines(
  givenRoot: string,
  { folders, node }: { folders: string[]; node: string },
  { signal, onBaseline }: Pick<RunServices, 'signal' | 'onBaseline'>,
): Promise<void> {
  const root = await realpath(givenRoot);
  const manifests = folders.map((folder) => path.join(folder, 'package.json'));
  const { runners } = await assignRunners(root, manifests, (await loadConfig(root)).gaps);
  if (runners.size === 0) throw await noRunner(root, folders[0]);
  const refusals: BaselineRefusal[] = [];
  await withScratch(async (scratch) => {
    for (const [runner, own] of runners) {
      const refusal = await freshBaseline({ runner, context: { root, scratch, node, signal } }).then(
        () => undefined,
        (error: unknown) => (error instanceof BaselineRefusal ? error : Promise.reject(error)),
      );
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
