import path from 'node:path';
import {
  cellOf,
  type Cells,
  type Fact,
  type Finding,
  type Marker,
  type TypeAnswer,
  type TypeRequest,
} from '../../checks';
import { loadConfig } from '../../config';
import { isComponentFile, isInPackages, matchesAny } from '../../files';
import type { Edits } from '../../git';
import { Refusal } from '../../refusal';
import type { TypeFacts } from '../../syntax';
import type { Position } from '../../text';
import { locateCompiler } from '../../types';
import type {
  FileQuery,
  CompletionFilter,
  Completions,
  Diagnosed,
  TypeEngine,
  Overlay,
  Scope,
  RootSetUp,
  TypeInfo,
} from '../../types';
import { findSeams, readCells } from './cell-layout';
import type { CheckThread } from '../threads/check-thread';
import { Compilers, type AskOptions } from '../threads/compilers';
import { RootPaths } from './root-paths';
import { checkRequestFor } from './check-request';
import { offsetIn, textToAskAbout } from './file-text';
import { checkFilesByCompiler } from './check-files';

/** Paths are root-relative or absolute. */
export interface Question {
  file: string;
  /** Stands in for the file, for this question alone. The file need not exist. */
  content?: string;
  /** Stand in for other files, for this question alone. `null` is a file that is deleted. */
  overlays?: ReadonlyMap<string, Overlay>;
  /** Leaves out the overlays that have been set, such as an editor's unsaved texts. */
  isSaved?: boolean;
  signal?: AbortSignal;
}

/** Settings from the line protocol's `init`, which override the config. */
interface TypeOverrides {
  tsconfig?: string;
  cellsDir?: string;
  seam?: string;
}

export interface RuleFindings {
  findings: Finding[];
  ignored: number;
  /** Why the project could not be checked at all, and what to do. */
  refused?: string;
}

interface Validation extends Diagnosed, RuleFindings {
  facts: Fact[];
  markers: Marker[];
  /** The text does not parse or its config is broken, so the answer may be incomplete. */
  degraded: boolean;
  /** Why the rules could not read the text, or were refused. */
  unchecked?: string;
}

/** A question with its text, overlays and config read once, so that all parts of the answer agree. */
interface PreparedQuestion {
  /** Root-relative. */
  file: string;
  text: string;
  about: FileQuery;
  options: AskOptions;
  cells?: Cells;
  isExcluded: boolean;
}

/** What stands for the compiler's answer about a component, which it cannot read. */
const UNTYPED: ReturnType<TypeEngine['inspect']> = {
  version: '',
  included: false,
  parses: true,
  diagnostics: [],
  configDiagnostics: [],
};

/** Asks the project's own compilers about any text, saved or not. Paths in answers are real and absolute. */
export class TypeService {
  overrides: TypeOverrides = {};
  private readonly compilers = new Compilers();
  private readonly overlays = new Map<string, string>();
  private readonly versions = new Map<string, number>();
  private readonly paths: RootPaths;

  constructor(
    givenRoot: string,
    private readonly checks: CheckThread,
  ) {
    this.paths = new RootPaths(givenRoot);
  }

  /** The real path of the root. */
  get root(): string {
    return this.paths.root;
  }

  /** Sets an overlay, or clears it if there is no text. Returns the file's version, which changes only with its content. */
  setOverlay(file: string, text: string | undefined): number {
    const absolute = this.paths.absolute(file);
    const version = (this.versions.get(absolute) ?? 0) + (this.overlays.get(absolute) === text ? 0 : 1);
    this.versions.set(absolute, version);
    if (text === undefined) this.overlays.delete(absolute);
    else this.overlays.set(absolute, text);
    return version;
  }

  /** The root's own compiler and config. */
  async survey(): Promise<RootSetUp> {
    const { about, options } = await this.prepare({ file: 'index.ts', content: '' });
    return this.compilers.ask('survey', about, { ...options, overlays: new Map(this.overlays) });
  }

  async diagnose(question: Question): Promise<Diagnosed> {
    const { about, options } = await this.prepare(question);
    return this.compilers.ask('diagnose', about, options);
  }

  /** The paths that the compilers of these files have read or looked for so far. */
  async inputsOf(files: string[], signal?: AbortSignal): Promise<string[]> {
    const looked = new Set<string>();
    const byCompiler = new Map(
      files.map((file) => [JSON.stringify(locateCompiler(path.dirname(this.paths.absolute(file)))), file]),
    );
    for (const file of byCompiler.values()) {
      const { about, options } = await this.prepare({ file, signal });
      for (const [, seen] of await this.compilers.ask('footprint', about, options)) looked.add(seen);
    }
    return [...looked];
  }

  async findingsWithoutTypes(question: Question): Promise<RuleFindings> {
    return this.findings(await this.read(question), Promise.resolve(undefined));
  }

  async validate(question: Question): Promise<Validation> {
    const prepared = await this.read(question);
    const { file, text, about, options } = prepared;
    const inspected = isComponentFile(file)
      ? Promise.resolve(UNTYPED)
      : this.compilers.ask('inspect', about, options);
    const [{ facts: _, ...diagnosed }, found, read] = await Promise.all([
      inspected,
      this.findings(
        prepared,
        inspected.then(
          ({ facts }) => facts,
          () => undefined,
        ),
      ),
      this.checks.call('readSource', { file, text }, { signal: options.signal }),
    ]);
    const unchecked = read.unchecked ?? found.refused;
    const degraded = unchecked !== undefined || !diagnosed.parses || diagnosed.configDiagnostics.length > 0;
    return { ...diagnosed, ...found, ...read, unchecked, degraded };
  }

  /** Answers a check's request for types. Paths are root-relative. */
  async checkFiles(work: TypeRequest, options: AskOptions): Promise<TypeAnswer> {
    const overlays = new Map(options.overlays);
    for (const [file, text] of work.overlays) overlays.set(this.paths.absolute(file), text);
    const { tsconfig } = this.overrides;
    // A tsconfig from `overrides` applies to both sides, even if it is new.
    if (tsconfig && overlays.get(this.paths.absolute(tsconfig)) === null)
      overlays.delete(this.paths.absolute(tsconfig));
    const question = {
      files: work.files.map((file) => this.paths.absolute(file)),
      forced: work.forced.map((file) => this.paths.absolute(file)),
      config: tsconfig && this.paths.absolute(tsconfig),
    };
    const { typed, gaps } = await checkFilesByCompiler(this.compilers, question, {
      ...options,
      overlays,
      timeoutMs: work.timeoutMs,
    });
    return {
      typed: typed.map(({ file, text, facts, via }) => ({
        file: this.relative(file),
        text,
        facts: this.paths.relativeFacts(facts),
        via: via && this.relative(via),
      })),
      gaps: gaps.map((gap) => ({ ...gap, path: this.relative(gap.path) })),
    };
  }

  /** The texts that stand in for files below the root, by root-relative path. */
  get unsaved(): Edits {
    return this.paths.relativeOverlays(this.overlays);
  }

  /** Without a position, at the file's top level. */
  async scope(question: Question, position?: Position): Promise<Scope & { cell?: string; seam?: string }> {
    const { file, text, about, options, cells } = await this.prepare(question);
    const seams = cells ? findSeams(this.root, cells, options.overlays) : new Map<string, string>();
    const offset = position && offsetIn(file, text, position);
    const scope = await this.compilers.ask(
      'scope',
      { ...about, offset, seams: [...seams.values()] },
      options,
    );
    const cell = cells && cellOf(cells, file);
    return { ...scope, cell, seam: cell && seams.get(cell) };
  }

  async complete(question: Question, position: Position, filter: CompletionFilter): Promise<Completions> {
    const { file, text, about, options } = await this.prepare(question);
    return this.compilers.ask(
      'complete',
      { ...about, offset: offsetIn(file, text, position), filter },
      options,
    );
  }

  async typeAt(question: Question, position: Position): Promise<TypeInfo | undefined> {
    const { file, text, about, options } = await this.prepare(question);
    return this.compilers.ask('typeAt', { ...about, offset: offsetIn(file, text, position) }, options);
  }

  async declarationAt(
    question: Question,
    position: Position,
  ): Promise<ReturnType<TypeEngine['declarationAt']>> {
    const { file, text, about, options } = await this.prepare(question);
    return this.compilers.ask('declarationAt', { ...about, offset: offsetIn(file, text, position) }, options);
  }

  async describe(question: Question): Promise<ReturnType<TypeEngine['describe']>> {
    const { about, options } = await this.prepare(question);
    return this.compilers.ask('describe', about, options);
  }

  relative(absolute: string): string {
    return this.paths.relative(absolute);
  }

  /** An absolute path under the root as the user gave it, which may be a link. */
  asGiven(absolute: string): string {
    return this.paths.asGiven(absolute);
  }

  dispose(): void {
    this.compilers.release();
  }

  /** For a question that only a compiler can answer. */
  private async prepare(question: Question): Promise<PreparedQuestion> {
    const prepared = await this.read(question);
    if (!isComponentFile(prepared.file)) return prepared;
    throw new Refusal(
      `${prepared.file} is a component, which the TypeScript compiler cannot read.`,
      `Use ${prepared.file.endsWith('.vue') ? 'vue-tsc' : 'svelte-check'} for its types.`,
    );
  }

  private async read({
    file: given,
    content,
    overlays: extra = new Map(),
    isSaved,
    signal,
  }: Question): Promise<PreparedQuestion> {
    const absolute = this.paths.absolute(given);
    const file = this.relative(absolute);
    const overlays = new Map<string, Overlay>(isSaved ? [] : this.overlays);
    for (const [other, overlay] of extra) overlays.set(this.paths.absolute(other), overlay);
    const [text, config] = await Promise.all([
      textToAskAbout(file, absolute, content ?? overlays.get(absolute)),
      loadConfig(this.root),
    ]);
    // The compiler and the parser must see the same text, even if the file is saved meanwhile.
    overlays.set(absolute, text);
    const { tsconfig, cellsDir = config.types?.cellsDir, seam = config.types?.seam } = this.overrides;
    const seconds = config.types?.timeoutSeconds;
    return {
      file,
      text,
      about: { file: absolute, config: tsconfig && this.paths.absolute(tsconfig) },
      options: { overlays, signal, timeoutMs: seconds && seconds * 1000 },
      cells: cellsDir === undefined ? undefined : readCells(this.root, cellsDir, seam),
      isExcluded: isInPackages(file) || matchesAny(config.exclude)(file),
    };
  }

  /** The rules run in parallel with the compiler, and wait for it only at the end. */
  private async findings(
    prepared: PreparedQuestion,
    types: Promise<TypeFacts | undefined>,
  ): Promise<RuleFindings> {
    const { file, text, options, cells, isExcluded } = prepared;
    if (isExcluded) return { findings: [], ignored: 0 };
    const unsaved = this.paths.relativeOverlays(options.overlays);
    const request = checkRequestFor(
      this.root,
      { file, text },
      { unsaved, cells, tsconfig: this.overrides.tsconfig },
    );
    const askCompiler = async (asked: TypeRequest): Promise<TypeAnswer> => {
      if (!asked.isForSubject) return this.checkFiles(asked, options);
      const facts = await types;
      return { typed: facts ? [{ file, text, facts: this.paths.relativeFacts(facts) }] : [], gaps: [] };
    };
    try {
      const { findings, ignored } = await this.checks.run(request, { signal: options.signal, askCompiler });
      // The compiler's own diagnostics report syntax errors better, where it reads the file.
      return {
        findings: findings.filter(({ rule }) => rule !== 'syntax/error' || isComponentFile(file)),
        ignored,
      };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { findings: [], ignored: 0, refused: `${error.message} ${error.fix}` };
    }
  }
}
