// The commands that act on the queue: approve, reject and reconcile.
import type { QueueEntry } from '../../../../shared/health';
import { CONFIG_FILE } from '../../config';
import { messageOf, Refusal } from '../../refusal';
import { writeBrief } from './brief';
import { CHORES } from '../signals/chores';
import { exclusively } from '../folder';
import { foldItems } from './items';
import { readItems, readQueue, leaseFileOf } from './journals';
import { collectSignals } from '../signals/collect';
import { permissionFor } from '../policy';
import { acquireLease } from '../lease';
import type { ReviewedProject, TestActions } from '../project';
import { foldDuplicates, supersedeOld, type Entry } from './entries';
import type { ReviewInput } from '../signals/review-input';
import { conclusionFrom, type Conclusion } from '../conclusion';
import { withHistory } from '../review';

type Ending = Pick<Entry, 'status' | 'outcome' | 'file'>;

type ReconcileCounts = Record<'folded' | 'superseded', number>;

const STOPPED: Ending = { status: 'interrupted', outcome: 'The action was stopped.' };

/** Runs an entry's action once, on the project as it is now, and records how it ended. */
export async function approve(
  project: ReviewedProject,
  id: string,
  tests: TestActions,
  stop: AbortSignal,
): Promise<QueueEntry> {
  const { root } = project;
  await awaitingApproval(project, id);
  const { signals } = await collectSignals(project);
  const model = await withHistory(root, signals, { dryRun: true });
  const conclusion = conclusionFrom(model);

  const { entry, action, lease } = await exclusively(root, async () => {
    const queue = await readQueue(root);
    const found = waiting(queue.all, id);
    const wanted = conclusion.recommendedActions.find(
      ({ gap, kind }) => gap === found.gap && kind === found.kind,
    );
    const { summary, evidence } = wanted ?? found;
    const running: Entry = { ...found, summary, evidence, status: 'running', outcome: undefined };
    const taken = await acquireLease(root, leaseFileOf(found));
    queue.update([running]);
    await queue.save();
    return { entry: running, action: wanted, lease: taken };
  });
  const end = (ending: Ending): Promise<Entry> =>
    change(root, () => ({
      ...entry,
      ...ending,
      endedAt: ending.status === 'interrupted' ? undefined : new Date().toISOString(),
    }));
  try {
    if (!action)
      return await end({ status: 'closed', outcome: 'The action is no longer needed, and was not run.' });
    const done = await perform(action, project, model, conclusion, tests);
    return await end(stop.aborted ? STOPPED : { status: 'done', ...done });
  } catch (error) {
    if (stop.aborted) return await end(STOPPED);
    const outcome =
      error instanceof Refusal ? `${error.message} ${error.fix}` : `Internal error: ${messageOf(error)}`;
    const failed = await end({ status: 'failed', outcome });
    if (error instanceof Refusal) return failed;
    throw error;
  } finally {
    await lease.release();
  }
}

/** A rejected action is not offered again until its evidence changes. Rejecting it again does nothing. */
export async function reject(root: string, id: string, { dryRun = false } = {}): Promise<QueueEntry> {
  const rejectedIn = (entries: Entry[]): Entry | undefined =>
    entries.find((other) => other.id === id && other.status === 'rejected');
  const { all } = await readQueue(root);
  const entry = rejectedIn(all) ?? waiting(all, id);
  if (dryRun || entry.status === 'rejected') return entry;
  const endedAt = new Date().toISOString();
  return change(
    root,
    (entries) =>
      rejectedIn(entries) ?? { ...waiting(entries, id), status: 'rejected', outcome: undefined, endedAt },
  );
}

/** Merges duplicate entries and items, and marks old entries as superseded, by appending to their journals. */
export function reconcile(root: string, { dryRun = false } = {}): Promise<ReconcileCounts> {
  const work = async (): Promise<ReconcileCounts> => {
    const [queue, items] = await Promise.all([readQueue(root), readItems(root)]);
    const duplicates = foldDuplicates(queue.all, new Date().toISOString());
    const duplicateItems = foldItems(items.all);
    queue.update(duplicates);
    items.update(duplicateItems);
    const old = supersedeOld(queue.all);
    queue.update(old);
    if (!dryRun) await Promise.all([queue.save(), items.save()]);
    return { folded: duplicates.length + duplicateItems.length, superseded: old.length };
  };
  return dryRun ? work() : exclusively(root, work);
}

async function perform(
  { kind, gap, targets = [] }: Conclusion['recommendedActions'][number],
  project: ReviewedProject,
  model: ReviewInput,
  conclusion: Conclusion,
  tests: TestActions,
): Promise<Omit<Ending, 'status'>> {
  if (kind === 'run-gaps') return { outcome: await tests.runGaps(targets) };
  if (kind === 'rerun-baseline')
    return tests.rerunBaseline(targets).then(() => ({ outcome: 'The tests pass.' }));
  const subject = conclusion.gaps.find(({ id }) => id === gap);
  if (kind === 'write-brief' && subject) {
    const file = await writeBrief(project.root, subject, model);
    return { outcome: `Wrote ${file}.`, file };
  }
  const chore = CHORES.find((other) => other.kind === kind);
  if (!chore) throw new Error(`The policy allows "${kind}", and nothing performs it.`);
  return { outcome: (await chore.run(project, model)).outcome };
}

function change(root: string, changed: (entries: Entry[]) => Entry): Promise<Entry> {
  return exclusively(root, async () => {
    const queue = await readQueue(root);
    const entry = changed(queue.all);
    queue.update([entry]);
    await queue.save();
    return entry;
  });
}

function waiting(entries: Entry[], id: string): Entry {
  const entry = entries.find((other) => other.id === id);
  if (entry?.status === 'pending' || entry?.status === 'interrupted') return entry;
  throw new Refusal(
    entry
      ? `The action ${id} is ${entry.status}, so there is nothing to decide.`
      : `No action has the id "${id}".`,
    'Run "ts-oracle health pending" to list the actions that wait.',
  );
}

/** Refuses an entry that is not waiting for a decision, or that the policy denies. */
export async function awaitingApproval({ root, config }: ReviewedProject, id: string): Promise<Entry> {
  const entry = waiting((await readQueue(root)).all, id);
  const { kind } = entry;
  if (config.problem) throw new Refusal(config.problem.cause, config.problem.fix);
  if (permissionFor(kind, config) !== 'deny') return entry;
  const isByConfig = permissionFor(kind, { policy: {} }) !== 'deny';
  throw new Refusal(
    `"${kind}" is denied${isByConfig ? ` by health.policy in ${CONFIG_FILE}` : ': a review never does that'}.`,
    'Do it yourself, or reject the entry.',
  );
}
