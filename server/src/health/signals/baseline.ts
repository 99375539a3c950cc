// The result of each package's last test run with no mutant.
import { existsSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { exclusively, readStored, store } from '../folder';

const FILE = 'signals/baseline.json';

const failure = z.object({
  cause: z.string(),
  fix: z.string(),
  file: z.string().optional(),
  /** A digest of the project at that time. */
  content: z.string(),
});

const packages = z.array(
  z.object({ folder: z.string(), failing: failure.optional(), flaky: failure.optional() }),
);

export type Baselines = z.infer<typeof packages>;
export type TestFailure = z.infer<typeof failure>;

/** `recalled` means that the tests did not run, because nothing has changed since they passed. `only` lists the files that ran, unless all did. */
type Outcome =
  | { status: 'passing' | 'recalled'; only?: string[] }
  | ({ status: 'failing' | 'flaky' } & Omit<TestFailure, 'content'>);

export async function readBaselines(root: string): ReturnType<typeof readStored<Baselines>> {
  const stored = await readStored(root, FILE, packages);
  return stored.value
    ? { value: stored.value.filter(({ folder }) => existsSync(path.join(root, folder))) }
    : stored;
}

export async function recordBaseline(
  root: string,
  folder: string,
  outcome: Outcome,
  contentNow: () => Promise<string>,
): Promise<void> {
  const known = (await readBaselines(root)).value?.find((other) => other.folder === folder);
  const isClean = !('cause' in outcome) && !known?.failing && !known?.flaky;
  if (isClean && known) return;
  const content = isClean ? '' : await contentNow();
  await exclusively(root, async () => {
    const { value: all = [] } = await readBaselines(root);
    const { failing, flaky } = all.find((other) => other.folder === folder) ?? {};
    const only = 'only' in outcome ? outcome.only : undefined;
    const hasNotRun = (test?: TestFailure): boolean => only !== undefined && !only.includes(test?.file ?? '');
    const now: Baselines[number] = {
      folder,
      failing:
        hasNotRun(failing) || (outcome.status === 'recalled' && failing?.content === content)
          ? failing
          : undefined,
      // A flaky test passes now and then, so a pass counts only after a change.
      flaky:
        hasNotRun(flaky) || outcome.status === 'failing' || flaky?.content === content ? flaky : undefined,
    };
    if ('cause' in outcome)
      now[outcome.status] = { cause: outcome.cause, fix: outcome.fix, file: outcome.file, content };
    await store(root, FILE, [...all.filter((other) => other.folder !== folder), now]);
  });
}
