// A runner whose tests may load build output. Whatever source is served is built, and its output is served with it.
import path from 'node:path';
import { blockedActionIn } from '../../probe/core/effects';
import { sourcesIn } from '../../probe/core/load-markers';
import type { ServedFiles } from '../../probe/core/protocol';
import type { RunnerSession, TestFile, TestRunner } from '../runner';
import type { BuildCopy } from './build-copy';

export function withBuild(runner: TestRunner, copy: BuildCopy): TestRunner {
  return {
    ...runner,
    open: async (context, workers) => builtSession(await runner.open(context, workers), copy, context.root),
    async runFresh(context, job) {
      const sources = Object.keys(job.served);
      if (sources.length === 0) return runner.runFresh(context, job);
      const { run: build, outputs = {} } = await copy.ofMutant(job.served);
      if (build.failure || blockedActionIn(build.effects)) return build;
      const run = await runner.runFresh(context, { ...job, served: { ...outputs, ...job.served } });
      return run.read.some((file) => file in outputs) ? { ...run, read: [...run.read, ...sources] } : run;
    },
  };
}

function builtSession(session: RunnerSession, copy: BuildCopy, root: string): RunnerSession {
  let outputs: ServedFiles = {};
  // No import leads from build output to its source.
  const withoutImports = (unit: TestFile): TestFile => Object.assign(unit, { imports: undefined });
  const built: RunnerSession = {
    ...session,
    testFiles: session.testFiles.map(withoutImports),
    async start(served) {
      outputs = (await copy.ofInstrumented(served)).outputs ?? {};
      const sources = Object.entries(outputs).map(
        ([file, text]) => [file, sourcesIn(text).map((source) => path.join(root, source))] as const,
      );
      if (sources.length > 0) built.builtFrom = new Map(sources);
      return session.start({ ...outputs, ...served });
    },
    // The session ends with its run, so only the text of tests changes.
    refresh: (change) => session.refresh({ ...change, served: { ...outputs, ...change.served } }),
  };
  return built;
}
