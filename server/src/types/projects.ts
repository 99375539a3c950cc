import { posix } from 'node:path';
import { foldersAbove, isDeclarationFile, isInPackages, isTypeScriptFile } from '../files';
import { digest } from '../text';
import type { Compiler, Program } from './compilers/compiler';
import type { CompilerFiles } from './compiler-files';

const CONFIG_NAMES = ['tsconfig.json', 'jsconfig.json'];
const MOST_OPEN = 8;

/** For a file that no config applies to. */
const DEFAULT_OPTIONS = {
  target: 'es2022',
  module: 'esnext',
  moduleResolution: 'bundler',
  jsx: 'preserve',
  strict: true,
  allowJs: true,
  allowImportingTsExtensions: true,
  esModuleInterop: true,
  resolveJsonModule: true,
  skipLibCheck: true,
  noEmit: true,
};

export interface Project {
  program: Program;
  config?: string;
  included: boolean;
}

/** Finds the tsconfig that a file belongs to, and keeps the most recently used programs open. */
export class Projects {
  /** When each was last used, oldest first. */
  private readonly lastUsed = new Map<string, number>();

  constructor(
    private readonly compiler: Compiler,
    private readonly files: CompilerFiles,
  ) {}

  get loaded(): string[] {
    return [...this.lastUsed.keys()];
  }

  /** `preferred` is asked before the configs above the file. */
  owning(file: string, preferred?: string): Project {
    const { program, config } = this.holding(file, preferred);
    if (program) return { program, config, included: true };
    return { program: this.open(this.configAround(file, config)), config, included: false };
  }

  /** Returns no program if no config includes the file. `config` is then the one whose options apply. */
  holding(file: string, preferred?: string): { program?: Program; config?: string } {
    const above = this.configsAbove(file);
    const candidates = preferred === undefined ? above : [preferred, ...above];
    for (const candidate of candidates) {
      for (const config of this.withReferences(candidate)) {
        if (!this.compiler.readConfig(config).files.includes(file)) continue;
        const program = this.open(config);
        if (program.has(file)) return { program, config };
      }
    }
    // A config that only lists references has no options to use.
    const config = candidates.find((candidate) => !this.isSolution(candidate));
    // A file that is not listed may still be imported by one that is.
    const program = config === undefined ? undefined : this.open(config);
    return { program: program?.has(file) ? program : undefined, config };
  }

  configsAbove(file: string): string[] {
    return foldersAbove(file)
      .filter((folder) => isInPackages(`${folder}/`) === isInPackages(file))
      .flatMap((folder) => CONFIG_NAMES.map((name) => posix.join(folder, name)))
      .filter((config) => this.files.kindOf(config) === 'file');
  }

  /** Lazy, so that references are not read when the first config includes the file. */
  *withReferences(first: string): Generator<string> {
    const configs = new Set([first]);
    for (const config of configs) {
      yield config;
      for (const reference of this.referencesOf(config)) configs.add(reference);
    }
  }

  open(config: string): Program {
    this.lastUsed.delete(config);
    for (const oldest of this.loaded.slice(0, 1 - MOST_OPEN)) this.close(oldest);
    const program = this.compiler.open(config);
    this.lastUsed.set(config, performance.now());
    return program;
  }

  dropIdle(idleMs: number): void {
    for (const [config, time] of this.lastUsed) if (performance.now() - time >= idleMs) this.close(config);
  }

  private close(config: string): void {
    this.compiler.close(config);
    this.lastUsed.delete(config);
  }

  private referencesOf(config: string): string[] {
    return this.compiler
      .readConfig(config)
      .references.map((path) => (path.endsWith('.json') ? path : posix.join(path, 'tsconfig.json')))
      .filter((path) => this.files.kindOf(path) === 'file');
  }

  private isSolution(config: string): boolean {
    const { files, references } = this.compiler.readConfig(config);
    return files.length === 0 && references.length > 0;
  }

  /** A config, never written to disk, that holds the file with the options and ambient types of `base`. */
  private configAround(file: string, base: string | undefined): string {
    const content =
      base === undefined
        ? { compilerOptions: DEFAULT_OPTIONS, files: [file] }
        : {
            extends: base,
            compilerOptions: {
              composite: false,
              noEmit: true,
              ...(isTypeScriptFile(file) ? {} : { allowJs: true }),
            },
            files: [file, ...this.compiler.readConfig(base).files.filter(isDeclarationFile)],
            include: [],
            references: this.referencesOf(base).map((path) => ({ path })),
          };
    const text = JSON.stringify(content);
    const config = posix.join(posix.dirname(base ?? file), `tsconfig.${digest(text)}.json`);
    this.files.addVirtual(config, text);
    return config;
  }
}
