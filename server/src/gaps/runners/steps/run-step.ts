import { Journal } from '../../confine/journal';
import { inShell } from '../command/runner';
import { errorIn } from '../process/fresh-run';
import { ProcessGroup } from '../process/process-group';
import type { RunnerContext } from '../runner';
import type { ScriptLine } from '../script/script-commands';

interface StepRun {
  /** The line of output that says why, if it failed. */
  failure?: string;
  /** Ends the daemons that it has started. Call it once. */
  endLeftovers: () => void;
}

/** Runs a line of the test script in the project, with no mutant. What it writes stays, as after `npm test`. */
export async function runStep(
  context: RunnerContext,
  line: ScriptLine,
  nodeOptions?: string,
): Promise<StepRun> {
  const journal = new Journal(context.scratch, 'run').create({ root: context.root });
  const group = new ProcessGroup(context, { ...inShell(line), journal, nodeOptions });
  group.killOn(context.signal);
  const code = await group.exited.catch(() => null);
  return {
    failure: code === 0 ? undefined : errorIn(group.output),
    endLeftovers: () => void journal.close(code === null ? 'cut short' : 'finished'),
  };
}
