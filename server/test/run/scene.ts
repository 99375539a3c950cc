import type { BaselineOutcome, GapEvent, GapRequest, GapRun, RunServices } from '../../src/gaps';
import { GAP_SYNTAX } from '../../src/gaps/plan/syntax';
import { prepare } from '../../src/gaps/run/prepare';
import { runPackages } from '../../src/gaps/run/run';
import { filesIn, Project } from '../support/project';
import { memoryRunner, type Quirks } from './memory-runner';

export const PACKAGE = '{ "scripts": { "test": "node --test" } }';

/** One kill, one survivor, and one function that no test calls. */
export const FEE = `
  --- src/fee.js
  exports.fee = function fee(total) {
    return total > 100;
  };
  exports.unused = function unused() {
    return true;
  };
  --- test/fee.js
  const { fee } = require('../src/fee.js');
  test('is due above 100', () => equal(fee(200), true));
  test('is not due below', () => equal(fee(50), false));
`;

/** A project on disk whose runs all happen in this process. */
export class Scene {
  readonly project: Project;
  private readonly runners = new Map<string, ReturnType<typeof memoryRunner>>();
  /** These are of the last run. */
  events: GapEvent[] = [];
  baselines: [string, BaselineOutcome['status']][] = [];
  compiled: string[] = [];
  saved?: Parameters<RunServices['save']>[0];

  constructor(
    fixture = FEE,
    private readonly quirks: Quirks = {},
  ) {
    this.project = new Project({ 'package.json': PACKAGE, ...filesIn(fixture) }, { vitest: null });
  }

  get runner() {
    return this.runnerIn(this.project.root);
  }

  async run(request: Partial<GapRequest> = {}, services: Partial<RunServices> = {}) {
    this.events = [];
    this.baselines = [];
    this.compiled = [];
    this.saved = undefined;
    for (const { runs } of this.runners.values()) runs.length = 0;
    // A file that is as new as the run counts as changed during it.
    await new Promise((resolve) => setTimeout(resolve, 5));
    const run = await prepare(
      this.project.root,
      { targets: [], node: process.execPath, workers: 1, ...request },
      {
        build: 'test',
        save: async (update) => ((this.saved = update), {}),
        signal: new AbortController().signal,
        onBaseline: async (folder, { status }) => void this.baselines.push([folder, status]),
        syntax: async (operation, argument) => GAP_SYNTAX[operation](argument as never) as never,
        compilerInputs: async () => [this.project.path('types.d.ts')],
        ...services,
        compilerErrors: async (file, text) => {
          this.compiled.push(text);
          return services.compilerErrors?.(file, text) ?? [];
        },
        emit: (event) => {
          this.events.push(event);
          services.emit?.(event);
        },
      },
    );
    for (const target of run.packages) target.runner = this.runnerIn(target.runner.folder).runner;
    return runPackages(run);
  }

  private runnerIn(folder: string) {
    if (!this.runners.has(folder)) this.runners.set(folder, memoryRunner(folder, this.quirks));
    return this.runners.get(folder)!;
  }
}

export function mutantsOf({ results }: GapRun) {
  return Object.values(results.files).flatMap(({ mutants }) => mutants);
}

export function mutantOf(run: GapRun, label: string) {
  return mutantsOf(run).find((mutant) => mutant.label === label)!;
}

export function statusesOf(run: GapRun) {
  return mutantsOf(run).map(({ label, status }) => `${label}: ${status}`);
}
