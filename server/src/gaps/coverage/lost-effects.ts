import path from 'node:path';
import type { BlindSpot, Reach } from './reach';
import type { Mutant } from '../model';
import type { FilePlan } from '../plan/plan-file';
import type { Capabilities } from '../runners/runner';
import type { Syntax } from '../plan/syntax';
import { keepsImports } from './json-files';
import { LoadedModules } from './loaded-modules';

interface LostEffectsJob {
  context: { root: string };
  runner: { capabilities: Capabilities };
  syntax: Syntax;
  isWanted(mutant: Mutant): boolean;
}

/**
 * The mutants that only a plain run can judge, whatever a host says: TypeScript erases an import that they leave
 * unused, and with it side effects that a host still has.
 */
export async function mutantsLosingEffects(
  job: LostEffectsJob,
  plans: FilePlan[],
  reach: Reach,
): Promise<Map<Mutant, BlindSpot>> {
  const { root } = job.context;
  const modules = new LoadedModules(root, reach.importable, job.syntax);
  const spots = new Map<Mutant, BlindSpot>();
  for (const plan of plans) {
    const file = path.join(root, plan.file);
    const files = reach.testsUsing(file);
    if (files.length === 0 || !plan.mutants.some((planned) => 'erases' in planned)) continue;
    if (job.runner.capabilities.followsTsconfig && (await keepsImports(file))) continue;
    const known = new Map<string, string | undefined>();
    for (const planned of plan.mutants) {
      if ('verdict' in planned || !planned.erases || !job.isWanted(planned.mutant)) continue;
      const key = JSON.stringify(planned.erases);
      if (!known.has(key)) known.set(key, await modules.effectLostWith(file, planned.erases));
      const lost = known.get(key);
      if (lost === undefined) continue;
      const because = `the mutant leaves an import unused, which may take away the side effects of ${lost}`;
      const other = reach.blindSpot(file, planned.switch ?? -1);
      spots.set(planned.mutant, { because, files: other && !other.files ? undefined : files });
    }
  }
  return spots;
}
