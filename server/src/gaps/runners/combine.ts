import path from 'node:path';
import { CONFIG_FILE } from '../../config';
import { relativeTo } from '../../files';
import { groupBy } from '../../group-by';
import { sumOf } from './process/fresh-run';
import { freshOnlySession, type FreshRun, type TestRunner } from './runner';
import { shellWord } from './script/command-line';
import type { RunnerCall } from './script/test-script';

/** One runner for all the calls of a test script. */
export async function runnerOfCalls(calls: RunnerCall[]): Promise<TestRunner> {
  const groups = groupBy(calls, ({ definition, folder }) => [`${definition.name} ${folder}`]);
  return combineRunners(await Promise.all(Array.from(groups.values(), runnerFor)));
}

async function runnerFor(calls: RunnerCall[]): Promise<TestRunner> {
  const [first] = calls;
  if (!first) throw new Error('A runner needs a call.');
  const { definition, folder } = first;
  const setUp = await definition.create(
    folder,
    calls.map(({ call }) => call),
  );
  return {
    ...setUp,
    name: definition.name,
    folder,
    commands: setUp.commandLines(),
    replayLine(root, { file, titles }) {
      const inPackage = relativeTo(folder, path.join(root, file)).replace(/^-/, './-');
      const prefix = folder === root ? '' : `cd ${shellWord(relativeTo(root, folder))} && `;
      return prefix + setUp.commandLines({ file: inPackage, titles }).join('; ');
    },
  };
}

/** Where a test script calls several runners, a mutant must pass them all. */
function combineRunners(runners: TestRunner[]): TestRunner {
  const [first, second] = runners;
  if (!first) throw new Error('A test script needs a runner.');
  if (!second) return first;
  const name = runners.map((runner) => runner.name).join(' and ');
  const commands = runners.flatMap((runner) => runner.commands);
  return {
    name,
    version: runners.map(({ version }) => version).join(', '),
    folder: first.folder,
    commands,
    capabilities: {
      runsSubpackages: runners.some(({ capabilities }) => capabilities.runsSubpackages),
      inSourceTestMarker: runners.map(({ capabilities }) => capabilities.inSourceTestMarker).find(Boolean),
    },
    open: async () =>
      freshOnlySession(
        `the test script calls ${name}; choose one with --runner, or "gaps.runner" in ${CONFIG_FILE}`,
      ),
    async runFresh(context, job) {
      const runs: FreshRun[] = [];
      for (const runner of runners) if (!runs.at(-1)?.failure) runs.push(await runner.runFresh(context, job));
      return {
        ...sumOf(runs),
        ms: runs.reduce((sum, { ms }) => sum + ms, 0),
        read: runs.flatMap(({ read }) => read),
        written: runs.flatMap(({ written }) => written),
        effects: runs.flatMap(({ effects }) => effects),
      };
    },
    replayLine: () => commands.join('; '),
  };
}
