// With `close`, writes and proves tests for the gaps. With `prove`, tries a text that the user proposes.
import path from 'node:path';
import { messageOf } from '../../refusal';
import { Lines } from '../../text';
import { GapCloser } from '../close/close-gaps';
import { newErrorsIn, type NewError } from '../close/compile';
import { diffOfEdits } from '../close/edits';
import { prove } from '../close/prove';
import { questsFor } from '../close/quests';
import { whyOpen } from '../close/reasons';
import { WitnessSearch } from '../close/search';
import { whileServed } from '../close/serve';
import type { Destination } from '../close/templates/plan-templates';
import { TestFiles } from '../close/test-files';
import { allGaps } from '../gap';
import type { CloseRequest, CloseResult, JudgedMutant, ProveRequest } from '../model';
import { isWithin } from '../probe/node/paths';
import { blockedTest, noSuchMutant, NOTES } from './messages';
import type { PackageRun } from './package';
import type { Run } from './prepare';
import { mayHaveWitness, openForSearch, witnessAmong, type Judged } from './search-gaps';

export const DEFAULT_BUDGET_SECONDS = 60;
/** How many candidates a plain call gets for each second of the budget, and at least. */
const EFFORT_PER_SECOND = 60;
const MIN_EFFORT = 600;
/** One template may take this share of the budget. */
const TASK_SHARE = 1 / 6;

/** The mutants of the gaps that the request is about. A minor gap counts only if it is named. */
function mutantsToClose({ collector }: Run, { ids, file }: CloseRequest): JudgedMutant[] {
  return Object.entries(collector.files)
    .flatMap(([own, result]) => ((file ?? own) === own ? allGaps(result) : []))
    .filter(({ minor, mutants }) => (ids ? mutants.some(({ id }) => ids.includes(id)) : !minor))
    .flatMap(({ mutants }) => mutants);
}

export async function closeGaps(pkg: PackageRun, judged: Judged, request: CloseRequest): Promise<void> {
  const { run, results } = pkg;
  const { collector, closing, services } = run;
  await results.shown();
  const wanted = new Set(
    mutantsToClose(run, request)
      .filter(mayHaveWitness)
      .map(({ id }) => id),
  );
  const all = judged.cases.filter(({ mutant }) => wanted.has(mutant.id));
  const open = all.filter((item) => item.switch !== undefined && !item.erasedImport && !item.isMarkerOnly);
  if (all.length === 0 || run.stop.aborted) return;
  services.emit({ kind: 'progress', phase: 'close', done: 0, total: 0 });

  const workers = await openForSearch(pkg, judged);
  const quests = await questsFor(open, judged.plans, workers);
  const { budgetSeconds = DEFAULT_BUDGET_SECONDS } = request;
  // Each package gets its share of what is left.
  const budgetMs = Math.max(0, budgetSeconds * 1000 - closing.spentMs) / run.unfinished.size;
  const started = performance.now();
  const search = new WitnessSearch(workers, {
    effort: Math.max(MIN_EFFORT, EFFORT_PER_SECOND * budgetSeconds),
    taskMs: TASK_SHARE * budgetSeconds * 1000,
    deadline: started + budgetMs,
  });
  const closer = new GapCloser(workers, search, quests, (target, text) => compile(run, target, text));
  const { closed, edits, rejections } = await closer.close();
  closing.spentMs += performance.now() - started;
  if (run.stop.aborted) return;
  closing.closed.push(...closed);
  closing.edits.push(...edits);
  if ([...search.progress.values()].some(({ stoppedBy }) => stoppedBy === 'time'))
    collector.note(NOTES.budgetSpent);
  for (const item of all) {
    const { id } = item.mutant;
    const [{ gap }, witness] = [collector.verdictOf(item.mutant), witnessAmong(search.leads, id)];
    const isFreshOnly = !open.includes(item) || judged.baseline.slots.length === 0;
    if (gap)
      closing.reasons.set(
        id,
        whyOpen(gap, { progress: search.progress.get(id), rejection: rejections.get(id), isFreshOnly }),
      );
    if (!gap?.witness) results.addWitness(item.mutant, witness, search.runs.used);
  }
}

export async function closeResult(run: Run): Promise<CloseResult | undefined> {
  const { closed, edits, reasons } = run.closing;
  if (!run.request.close || run.stop.aborted) return undefined;
  const judged = Object.values(run.collector.files).flatMap(({ mutants }) => mutants.map(({ id }) => id));
  const unknown = run.request.close.ids?.find((id) => !judged.includes(id));
  if (unknown !== undefined) throw noSuchMutant(unknown);
  const detected = new Set(closed.flatMap(({ mutants }) => mutants));
  const open = mutantsToClose(run, run.request.close)
    .filter(({ id }) => !detected.has(id))
    .map(({ id, gap }) => ({ id, reason: reasons.get(id) ?? gap?.directive ?? '' }));
  return { closed, open, edits, diff: await diffOfEdits(run.root, edits) };
}

/** A project need not have a compiler. */
async function compile(
  { services, collector }: Run,
  destination: Destination,
  text: string,
): Promise<NewError[]> {
  try {
    return await newErrorsIn(services.compilerErrors, destination, text);
  } catch (error) {
    services.signal.throwIfAborted();
    collector.note(NOTES.notCompiled(messageOf(error)));
    return [];
  }
}

function isInPackage({ run, runner }: PackageRun, file: string): boolean {
  const holds = ({ folder }: PackageRun['runner']): boolean => isWithin(folder, path.join(run.root, file));
  return (
    holds(runner) &&
    !run.packages.some((other) => holds(other.runner) && other.runner.folder.length > runner.folder.length)
  );
}

/** Does nothing unless the file is, or would be, a test of this package. */
export async function proveText(
  pkg: PackageRun,
  judged: Judged,
  { file, text }: ProveRequest,
): Promise<void> {
  const { run, results } = pkg;
  await results.shown();
  if (!isInPackage(pkg, file) || run.stop.aborted) return;
  const workers = await openForSearch(pkg, judged);
  const files = await TestFiles.read(workers);
  const destination = files.destinationAt(file);
  const [target] = destination ? (await files.targetsFor([destination])).values() : [];
  if (!target) return;
  const open = judged.cases.filter(({ mutant }) => mayHaveWitness(run.collector.verdictOf(mutant)));
  const lines = new Lines(text);
  const compileErrors = (await compile(run, target, text)).map(({ offset, code, message }) => ({
    line: lines.positionAt(offset).line,
    message: `TS${code}: ${message}`,
  }));
  await whileServed(workers, [{ target, served: text }], async () => {
    const proof = await prove(workers, target, open);
    const failures = proof.kind === 'fails' ? proof.failures : [];
    run.closing.proof = {
      compileErrors,
      failures: [
        ...failures.map(({ test, message }) => ({ titles: test?.titles ?? [], message })),
        ...(proof.kind === 'blocked' ? [{ titles: [], message: blockedTest(run.root, proof.action) }] : []),
      ],
      kills: proof.kind === 'passes' ? Array.from(proof.kills, ([id, { titles }]) => ({ id, titles })) : [],
      reached: proof.kind === 'passes' ? [...proof.reached] : [],
    };
  });
}
