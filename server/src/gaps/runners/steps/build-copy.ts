// Runs the build of a test script on other source text. It does so in a copy of the project, so that any compiler sees
// that text, and no mutant reaches the project's own build output.
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { Mutex } from 'async-mutex';
import { glob } from 'tinyglobby';
import { FootprintLearner } from '../../confine/footprint';
import type { Footprint } from '../../probe/core/effects';
import { SWITCH, type ServedFiles } from '../../probe/core/protocol';
import { inShell } from '../command/runner';
import { runCommands } from '../process/fresh-run';
import { BASELINE_LIMIT_MS, type FreshRun, type RunnerContext } from '../runner';
import type { Step } from '../script/test-script';
import { copyProject, unchecked } from './copy-project';

export interface Build {
  /** By their paths in the project. Nothing if one has a name that the project's own build did not give it. */
  outputs?: ServedFiles;
  run: FreshRun;
}

/** Such a step may reach out of the copy. */
const NAMES_OTHER_PLACES =
  /\s\S*node_modules(?![\\/](?:\.bin|typescript)\b)|[~$%]|\.\.|[\s=]["']?(?:\w:)?[\\/]\w\w/;

export class BuildCopy {
  private readonly folder: string;
  private readonly lock = new Mutex();
  private copied?: Promise<void>;
  private unmutated?: { outputs: ServedFiles; footprint: Footprint };

  /** Nothing if no step builds, or if a build cannot be run by itself in a copy. */
  static of(context: RunnerContext, top: string, all: Step[]): BuildCopy | undefined {
    const steps = all.filter(
      ({ kind, text, standsAlone }) => kind !== 'other' && standsAlone && !NAMES_OTHER_PLACES.test(text),
    );
    const builds = all.filter(({ kind }) => kind === 'build');
    return builds.length > 0 && builds.every((step) => steps.includes(step))
      ? new BuildCopy(context, top, steps)
      : undefined;
  }

  private constructor(
    private readonly context: RunnerContext,
    private readonly top: string,
    private readonly steps: Step[],
  ) {
    this.folder = path.join(context.scratch, 'copy', path.basename(top));
  }

  /** The outputs are the files that have switches in them. */
  ofInstrumented(served: ServedFiles): Promise<Build> {
    return this.lock.runExclusive(async () => {
      const { run, outputs } = await this.build(served);
      return { run, outputs: servable(outputs, (_, text) => text.includes(SWITCH)) };
    });
  }

  /** The outputs are the files that the mutant changes. As a build may run the code, it is guarded as tests are. */
  ofMutant(served: ServedFiles): Promise<Build> {
    return this.lock.runExclusive(async () => {
      const usual = (this.unmutated ??= await this.learn());
      const { run, outputs } = await this.build(served, usual.footprint);
      return { run, outputs: servable(outputs, (file, text) => text !== usual.outputs[file]) };
    });
  }

  /** Whether the source, as it is now, builds to this file as it is on disk. */
  reproduces(file: string): Promise<boolean> {
    return this.lock.runExclusive(async () => {
      const built = (this.unmutated ??= await this.learn()).outputs[file];
      return built !== undefined && codeOf(built) === codeOf(await readFile(file, 'utf8'));
    });
  }

  idle(): Promise<void> {
    return this.lock.waitForUnlock();
  }

  private async learn(): Promise<{ outputs: ServedFiles; footprint: Footprint }> {
    const { run, outputs } = await this.build({});
    const { footprint } = new FootprintLearner([run.effects]);
    return { outputs, footprint: { ...footprint, files: { ...footprint.files, [this.folder]: 'tree' } } };
  }

  private async build(served: ServedFiles, footprint?: Footprint): Promise<Required<Build>> {
    const { top, folder, context } = this;
    await (this.copied ??= copyProject(top, folder));
    const inCopy = (text: string): string => text.replaceAll(top, () => folder);
    const files = Object.entries(served).filter(([file]) => existsSync(inCopy(file)));
    const before = await Promise.all(files.map(([file]) => readFile(inCopy(file))));
    try {
      for (const [file, text] of files) await writeFile(inCopy(file), unchecked(file, text));
      const commands = this.steps.map((step) => {
        const variables = Object.entries(step.variables).map(([name, value]) => [name, inCopy(value)]);
        const line = { ...step, folder: inCopy(step.folder), variables: Object.fromEntries(variables) };
        return { launch: () => inShell(line), read: () => ({ testFiles: [], testsRun: 0 }) };
      });
      let outputs: ServedFiles = {};
      // A build may also write outside the copy, as into a linked package.
      const job = { served: {}, footprint, isUndone: true, limitMs: BASELINE_LIMIT_MS };
      const run = await runCommands({ ...context, root: inCopy(context.root) }, job, commands, async () => {
        outputs = await this.readScripts(served);
      });
      return { run, outputs };
    } finally {
      for (const [at, [file]] of files.entries()) await writeFile(inCopy(file), before[at] ?? '');
    }
  }

  private async readScripts(served: ServedFiles): Promise<ServedFiles> {
    const { top, folder } = this;
    const options = { cwd: folder, dot: true, followSymbolicLinks: false, ignore: ['**/node_modules'] };
    const scripts: ServedFiles = {};
    for (const name of await glob('**/*.{js,cjs,mjs,jsx}', options)) {
      const file = path.join(top, name);
      if (!(file in served))
        scripts[file] = (await readFile(path.join(folder, name), 'utf8')).replaceAll(folder, () => top);
    }
    return scripts;
  }
}

/** Without what the copy's comment against type checks changes in it. */
function codeOf(output: string): string {
  return output.replaceAll(/\/\/ @ts-nocheck|\/\/# sourceMappingURL=.*|\s/g, '');
}

/** Served text can only stand in for a file, and a bundler may name a file after its content. */
function servable(
  all: ServedFiles,
  counts: (file: string, text: string) => boolean,
): ServedFiles | undefined {
  const outputs = Object.entries(all).filter(([file, text]) => counts(file, text));
  return outputs.every(([file]) => existsSync(file)) ? Object.fromEntries(outputs) : undefined;
}
