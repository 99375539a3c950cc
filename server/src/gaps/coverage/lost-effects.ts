import path from 'node:path';
import type { Mutant } from '../model';
import type { FilePlan } from '../plan/plan-file';
import type { Syntax } from '../plan/syntax';
import type { Capabilities } from '../runners/runner';
import { keepsImports } from './json-files';
import { LoadedModules } from './loaded-modules';
import type { Reach } from './reach';

/**
 * TypeScript erases an import that a mutant leaves unused, and with it the side effects of what that import loads.
 * Returns those mutants, each with a module whose side effects it loses.
 */
export async function lostSideEffects(
  plans: FilePlan[],
  reach: Reach,
  { root, syntax, capabilities }: { root: string; syntax: Syntax; capabilities: Capabilities },
): Promise<Map<Mutant, string | undefined>> {
  const modules = new LoadedModules(root, reach.importable, syntax);
  const lost = new Map<Mutant, string | undefined>();
  for (const plan of plans) {
    const file = path.join(root, plan.file);
    if (!plan.mutants.some((planned) => 'erases' in planned) || reach.testsUsing(file).length === 0) continue;
    if (capabilities.followsTsconfig && (await keepsImports(file))) continue;
    const known = new Map<string, string | undefined>();
    for (const planned of plan.mutants) {
      if ('verdict' in planned || !planned.erases) continue;
      const key = JSON.stringify(planned.erases);
      if (!known.has(key)) known.set(key, await modules.effectLostWith(file, planned.erases));
      lost.set(planned.mutant, known.get(key));
    }
  }
  return lost;
}
