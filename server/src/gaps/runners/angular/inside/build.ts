// Keeps the build of Angular's unit-test builder alive, so that it can be repeated with other text. All of it is private.
import { syncBuiltinESMExports } from 'node:module';
import path from 'node:path';
import { intercept } from '../../../probe/core/intercept';
import type { ServedFiles } from '../../../probe/core/protocol';
import { interceptReads } from '../../../probe/node/file-reads';
import type { SourceChange } from '../../runner';
import type { Vitest } from '../../vitest/inside/main-api';
import type { Bundles, CodeChange } from '../../vitest/messages';
import { onExport } from './cli';
import { watchMetadataErrors } from './metadata-errors';

interface BuildResult {
  createRebuildState(changes: object): object;
  dispose(): Promise<void>;
}

type BuildAction = (rebuildState?: object) => Promise<BuildResult>;

/** What hands the bundles to vitest. Paths are relative to the workspace, but for those of test files. */
interface Executor {
  vitest?: object;
  buildResultFiles: Map<string, { contents?: Uint8Array }>;
  entryPointToTestFile: Map<string, string>;
  execute: (output: object) => AsyncIterator<unknown>;
}

export class Build {
  /** Before 21.2, `ng test` passes whatever vitest makes of an error outside the tests. */
  ignoresUnhandledErrors = false;
  private executor?: Executor;
  private root = '';
  /** Yields the outputs of a build, or its failure. */
  private run?: (changes: object) => AsyncIterable<{ files?: unknown }>;
  private served: ServedFiles = {};
  /** The served files that are built as they are on disk. Their mutants get fresh runs, as the test workers see that. */
  private readonly unserved = new Set<string>();
  private readonly metadataErrors = watchMetadataErrors();
  /** How many the project has by itself. */
  private ownErrors = 0;
  private texts = new Map<string, string>();

  constructor() {
    onExport('buildApplicationInternal', (exports) =>
      // The compiler keeps its state only in watch mode.
      intercept(exports, 'buildApplicationInternal', (proceed, [options, ...rest]) =>
        proceed([{ ...Object(options), watch: true }, ...rest]),
      ),
    );
    onExport('runEsBuildBuildAction', (exports) =>
      intercept(exports, 'runEsBuildBuildAction', (proceed, [given, options]) => {
        const action: BuildAction = Object(given);
        let last: BuildResult | undefined;
        const runOnce = (changes?: object): AsyncIterable<object> => {
          const kept = async (): Promise<BuildResult> =>
            (last = Object.assign(await action(changes && last?.createRebuildState(changes)), {
              dispose: async () => undefined,
            }));
          return Object(proceed([kept, { ...Object(options), watch: false, incrementalResults: false }]));
        };
        this.run = runOnce;
        return runOnce();
      }),
    );
    onExport('VitestExecutor', ({ VitestExecutor }) => {
      const { prototype }: { prototype: Executor } = Object(VitestExecutor);
      this.ignoresUnhandledErrors = !String(prototype.execute).includes('exitCode');
      intercept(prototype, 'execute', (proceed, _, executor) => {
        this.executor = Object(executor);
        return proceed();
      });
    });
    interceptReads((file) => (this.unserved.has(file) ? undefined : this.served[file]));
    syncBuiltinESMExports();
  }

  /** Call it in place of the builder's run of the tests. */
  handOver(vitest: Vitest): void {
    if (!this.executor || !this.run) throw new Error("Angular's builder is not as expected.");
    this.executor.vitest = vitest;
    this.ownErrors = this.metadataErrors().length;
    this.root = path.resolve(vitest.config.root);
  }

  /** Nothing if the build fails. */
  async again({ served, files }: SourceChange): Promise<CodeChange | undefined> {
    let changed = files.filter((file) => !file.endsWith(path.sep));
    for (const file of changed) this.unserved.delete(file);
    do {
      if (!this.executor || !(await this.buildWith(served, changed))) return undefined;
      const errors = this.metadataErrors();
      if (errors.length <= this.ownErrors) return this.changeIn(this.executor);
      changed = errors.flatMap(
        (trail) => trail.findLast((file) => file in served && !this.unserved.has(file)) ?? [],
      );
      for (const file of changed) this.unserved.add(file);
    } while (changed.length > 0);
    return undefined;
  }

  private async buildWith(served: ServedFiles, all: string[]): Promise<boolean> {
    const changes = { all, modified: new Set(all), added: new Set(), removed: new Set() };
    this.served = served;
    try {
      for await (const output of this.run?.(changes) ?? []) {
        if (!output.files) return false;
        // As it has a vitest, this only takes the new bundles.
        await this.executor?.execute(output).next();
      }
      return true;
    } finally {
      this.served = {};
    }
  }

  private changeIn({ buildResultFiles, entryPointToTestFile }: Executor): CodeChange {
    const textOf = (name: string): string => new TextDecoder().decode(buildResultFiles.get(name)?.contents);
    const texts = new Map<string, string>();
    const bundles: Bundles = {};
    for (const name of [...buildResultFiles.keys()].filter((other) => other.endsWith('.js'))) {
      const map = textOf(`${name}.map`);
      const { sources = [] }: { sources?: string[] } = JSON.parse(map || '{}');
      const entry = entryPointToTestFile.get(name) ?? '';
      // vitest knows the bundle of a test file by the path of that file.
      const entries = path.isAbsolute(entry) ? [path.resolve(entry)] : [];
      const inputs = sources
        .filter((source) => !/^(?:angular|virtual):/.test(source))
        .map((source) => path.resolve(this.root, source))
        .filter((file) => !file.includes(`${path.sep}node_modules${path.sep}`));
      for (const module of [path.join(this.root, name), ...entries]) {
        texts.set(module, textOf(name) + map);
        bundles[module] = [...new Set([...entries, ...inputs])];
      }
    }
    const files = [...texts.keys()].filter((module) => texts.get(module) !== this.texts.get(module));
    this.texts = texts;
    return { files, bundles };
  }
}
