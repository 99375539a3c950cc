import { stat } from 'node:fs/promises';
import path from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { messageOf, Refusal } from '../../refusal';
import { digest, readText } from '../../text';
import { unapplied } from '../classes/does-not-apply';
import type { Restraint } from '../instrument/left-as-written';
import type { LeftOutFile } from '../model';
import { unplacedMutant, type AuthoredMutant } from '../mutants/authored';
import type { FilePlan, PlanRequest } from './plan-file';
import { MAX_FILE_BYTES, type Selection } from './select';

interface PlannerOptions {
  root: string;
  mutantId?: string;
  authored: AuthoredMutant[];
  planFile(request: PlanRequest): Promise<FilePlan>;
}

/** Reads and instruments files. Each file gets its own range of switch numbers, and keeps it until its text changes. */
export class Planner {
  /** It holds when a file is edited, as the plugin that made it necessary stays. */
  restraints = new Map<string, Restraint>();
  private readonly requests = new Map<string, PlanRequest>();
  private known = new Map<string, { request: string; plan: FilePlan }>();
  private firstSwitch = 0;
  private packed?: Buffer;

  /** Takes over the cached plans, unless this planner already has plans or most switch numbers have fallen out of use. */
  adopt(packed: Buffer | undefined): void {
    if (!packed || this.known.size > 0) return;
    const [known, firstSwitch, restraints]: [Planner['known'], number, Planner['restraints']] =
      deserialize(packed);
    this.restraints = restraints;
    const inUse = [...known.values()].reduce((sum, { plan }) => sum + plan.mutants.length, 0);
    if (firstSwitch <= 2 * inUse) Object.assign(this, { known, firstSwitch, packed });
  }

  /** Leaves out the files that are gone. */
  pack(exists: (file: string) => boolean): Buffer {
    return (this.packed ??= serialize([
      new Map([...this.known].filter(([file]) => exists(file))),
      this.firstSwitch,
      this.restraints,
    ]));
  }

  /** For a file that has been planned: the same mutants, with other instrumentation. */
  requestFor(file: string, restraint: Restraint): PlanRequest {
    const request = this.requests.get(file);
    if (!request) throw new Error(`${file} has not been planned.`);
    return { ...request, restraint };
  }

  /** A file that cannot be planned is left out, unless the user has named it. */
  async plan(
    selections: Selection[],
    options: PlannerOptions,
  ): Promise<{ plans: FilePlan[]; leftOut: LeftOutFile[] }> {
    const plans: FilePlan[] = [];
    const leftOut: LeftOutFile[] = [];
    for (const selection of selections) {
      try {
        plans.push(await this.planOne(selection, options));
      } catch (error) {
        if (selection.named || !(error instanceof Refusal)) throw error;
        leftOut.push({ file: selection.file, reason: error.message });
      }
    }
    return { plans, leftOut };
  }

  private async planOne({ file, parts }: Selection, options: PlannerOptions): Promise<FilePlan> {
    const text = await readSource(options.root, file);
    const authored = options.authored.filter((entry) => entry.file === file);
    const request = {
      file,
      text,
      parts,
      authored,
      mutantId: options.mutantId,
      restraint: this.restraints.get(file),
    };
    this.requests.set(file, { ...request, firstSwitch: this.firstSwitch });
    const known = this.known.get(file);
    const key = digest(JSON.stringify(request));
    if (known?.request === key) return known.plan;
    const plan = await options.planFile({ ...request, firstSwitch: this.firstSwitch });
    this.firstSwitch += plan.mutants.length;
    this.known.set(file, { request: key, plan });
    this.packed = undefined;
    return plan;
  }
}

/** Plans for the user's own mutants whose file is not among the project's sources, as when it has been renamed. */
export function planMissingFiles(
  authored: AuthoredMutant[],
  isSource: (file: string) => boolean,
): FilePlan[] {
  const orphans = authored.filter(({ file }) => !isSource(file)).map(unplacedMutant);
  return [...new Set(orphans.map(({ file }) => file))].map((file) => {
    const mutants = orphans
      .filter((mutant) => mutant.file === file)
      .map((mutant) => ({ mutant, verdict: unapplied(mutant) }));
    const ids = new Set(mutants.map(({ mutant }) => mutant.id));
    return { file, source: '', instrumented: '', mutants, ids, symbols: [], mutantCounts: [], notes: [] };
  });
}

async function readSource(root: string, file: string): Promise<string> {
  const absolute = path.join(root, file);
  // As when the branch is switched while the run starts.
  const unreadable = (error: unknown): never => {
    throw new Refusal(`${file} cannot be read: ${messageOf(error)}.`, 'Run again once it is there.');
  };
  if ((await stat(absolute).catch(unreadable)).size <= MAX_FILE_BYTES)
    return readText(absolute).catch(unreadable);
  throw new Refusal(
    `${file} is larger than 1 MiB, the limit for mutating a file.`,
    'Split it, or name another file.',
  );
}
