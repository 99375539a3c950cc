import { isScriptFile, isInPackages, isTypeScriptFile } from '../files';
import type { TypeFacts } from '../syntax';
import { Lines } from '../text';
import type { Compiler, Program } from './compilers/compiler';
import { loadCompiler } from './compilers/load';
import { placeDiagnostics } from './diagnostics';
import type { CompilerFiles, Footprint, Overlay } from './compiler-files';
import type {
  Brand,
  CompilerDiagnostic,
  CompletionFilter,
  Completions,
  DeclarationInfo,
  Diagnosed,
  Installation,
  Scope,
  ScopeSymbol,
  RootSetUp,
  CheckedFile,
  TypeInfo,
} from './model';
import { Projects, type Project } from './projects';
import { findAnyUses } from './queries/any-uses';
import { Brands } from './queries/brands';
import { complete } from './queries/completions';
import { declarationInfoAt, exportedSymbols } from './queries/declarations';
import { runTimeNodes } from './queries/nodes';
import { importsOf, symbolsInScope } from './queries/scope';
import { typeInfoAt, type OpenFile } from './queries/type-info';

/** "No inputs were found" and "The 'files' list is empty", which do not matter when a file is asked about. */
const NO_INPUTS = new Set([18002, 18003]);

export interface FileQuery {
  file: string;
  /** A config to ask before those above the file. */
  config?: string;
}

interface ConfigErrors {
  files: string[];
  errors: CompilerDiagnostic[];
  references: string[];
  footprint: Footprint;
}

/** Answers questions about types with one compiler. Each call blocks, so it belongs on a thread of its own. */
export class TypeEngine {
  readonly projects: Projects;

  static async load(installation: Installation, isCancelled: () => boolean): Promise<TypeEngine> {
    const { compiler, files } = await loadCompiler(installation, isCancelled);
    return new TypeEngine(compiler, files);
  }

  private constructor(
    private readonly compiler: Compiler,
    private readonly files: CompilerFiles,
  ) {
    this.projects = new Projects(compiler, files);
  }

  /** Applies changed overlays, where `undefined` clears one, and looks for changes on disk. */
  refresh(overlays: ReadonlyMap<string, Overlay | undefined>): void {
    this.compiler.update(this.files.refresh(overlays));
  }

  /** The config nearest to a file, and how many files it lists together with its references. */
  survey({ file, config = this.projects.configsAbove(file)[0] }: FileQuery): RootSetUp {
    const { version } = this.compiler;
    if (config === undefined) return { version, rootFiles: 0, configDiagnostics: [] };
    const listed = [...this.projects.withReferences(config)].flatMap(
      (one) => this.compiler.readConfig(one).files,
    );
    const configDiagnostics = this.configDiagnostics({
      program: this.projects.open(config),
      config,
      included: true,
    });
    return { version, config, rootFiles: new Set(listed).size, configDiagnostics };
  }

  diagnose({ file, config: preferred }: FileQuery): Diagnosed {
    const project = this.projects.owning(file, preferred);
    const { program, config, included } = project;
    const syntax = program.syntaxDiagnostics(file);
    const parses = syntax.length === 0;
    const diagnostics = placeDiagnostics(this.files, parses ? program.typeDiagnostics(file) : syntax, file);
    const configDiagnostics = this.configDiagnostics(project);
    return { version: this.compiler.version, config, included, configDiagnostics, diagnostics, parses };
  }

  /** The errors that `tsc` gives for a config. Its references are listed, not checked. */
  errorsOf({ file: config }: FileQuery): ConfigErrors {
    const [, ...references] = this.projects.withReferences(config);
    const theirs = new Set(references.flatMap((other) => this.compiler.readConfig(other).files));
    const own = new Set(this.compiler.readConfig(config).files);
    const program = this.projects.open(config);
    const files = program
      .fileNames()
      .filter((file) => isScriptFile(file) && !isInPackages(file) && (own.has(file) || !theirs.has(file)));
    const diagnostics = files.flatMap((file) => {
      const syntax = program.syntaxDiagnostics(file);
      return placeDiagnostics(this.files, syntax.length > 0 ? syntax : program.typeDiagnostics(file), file);
    });
    const errors = [...this.configDiagnostics({ program, config, included: true }), ...diagnostics].filter(
      ({ category }) => category === 'error',
    );
    return { files, errors, references, footprint: this.files.footprint() };
  }

  footprint(_: FileQuery): Footprint {
    return this.files.footprint();
  }

  /** The diagnostics, and the facts too if the file parses. */
  inspect(about: FileQuery): Diagnosed & { facts?: TypeFacts } {
    const diagnosed = this.diagnose(about);
    return diagnosed.parses ? { ...diagnosed, facts: this.facts(about) } : diagnosed;
  }

  private facts(about: FileQuery): TypeFacts {
    const { checker, source, brands } = this.open(about);
    // In JavaScript nearly every parameter is `any`, and there are no casts.
    const nodes = isTypeScriptFile(about.file) ? runTimeNodes(checker.enums.Syntax, source) : [];
    return {
      anyUses: findAnyUses(checker, nodes),
      brandCasts: brands.foreignCasts(source, nodes),
    };
  }

  /** The errors and facts of many files, and their configs' errors. Like `tsc`, it skips files that no config includes. */
  checkFiles({
    files,
    forced,
    config: preferred,
  }: FileQuery & { files: string[]; forced: string[] }): CheckedFile[] {
    const checked = new Map<string, CheckedFile>();
    for (const file of files) {
      const holder = this.projects.holding(file, preferred);
      const isChecked =
        holder.program !== undefined || (holder.config === undefined && isTypeScriptFile(file));
      if (!isChecked && !forced.includes(file)) continue;
      const { diagnostics, configDiagnostics, facts } = this.inspect({ file, config: preferred });
      const isUnchecked = !isChecked && isTypeScriptFile(file);
      checked.set(file, { ...this.withErrors(file, isChecked ? diagnostics : [], facts), isUnchecked });
      for (const { file: config } of isChecked ? configDiagnostics : []) {
        if (!checked.has(config))
          checked.set(config, { ...this.withErrors(config, configDiagnostics), via: file });
      }
    }
    return [...checked.values()];
  }

  /** The brands are those that `seams` export, then the file itself, then the project files that it imports. */
  scope({ offset, seams, ...about }: FileQuery & { offset?: number; seams: string[] }): Scope {
    const { program, checker, source } = this.open(about);
    const symbols = symbolsInScope(checker, source, offset);
    const imported = importsOf(checker, source).filter((file) => !isInPackages(file));
    const modules = [...new Set([...seams, about.file, ...imported])];
    const brandsOf = (file: string, holder: Program): Scope['brands'] => {
      const module = holder.checker.sourceFile(file);
      const brands = module ? new Brands(holder, this.files).exportedBy(module) : [];
      return brands.map((brand) => ({ ...brand, exportedBy: file }));
    };
    // Opening another program can invalidate this one, so its files are read first.
    const held = new Map(
      modules.filter((file) => program.has(file)).map((file) => [file, brandsOf(file, program)]),
    );
    const brands = new Map<string, Scope['brands'][number]>();
    for (const file of modules) {
      const found =
        held.get(file) ?? (seams.includes(file) ? brandsOf(file, this.projects.owning(file).program) : []);
      for (const brand of found) {
        const key = JSON.stringify([brand.name, brand.declaration]);
        if (!brands.has(key)) brands.set(key, brand);
      }
    }
    return { symbols, brands: [...brands.values()] };
  }

  complete(question: FileQuery & { offset: number; filter: CompletionFilter }): Completions {
    const { file, config, offset, filter } = question;
    return complete(this.projects.owning(file, config).program.checker, file, offset, filter);
  }

  typeAt({ offset, ...about }: FileQuery & { offset: number }): TypeInfo | undefined {
    return typeInfoAt(this.open(about), offset);
  }

  declarationAt(
    question: FileQuery & { offset: number },
  ): (DeclarationInfo & { version: string }) | undefined {
    const info = declarationInfoAt(this.open(question), question.offset);
    return info && { ...info, version: this.compiler.version };
  }

  /** A file as its importers and `tsc` see it. */
  describe(about: FileQuery): Diagnosed & { exports: ScopeSymbol[]; brands: Brand[] } {
    const diagnosed = this.diagnose(about);
    const { checker, source, brands } = this.open(about);
    return { ...diagnosed, exports: exportedSymbols(checker, source), brands: brands.exportedBy(source) };
  }

  private withErrors(file: string, all: CompilerDiagnostic[], facts?: TypeFacts): CheckedFile {
    const text = this.files.read(file) ?? '';
    const own = all.filter((one) => one.file === file && one.category === 'error');
    const lines = new Lines(own.length > 0 ? text : '');
    const errors = own.map(({ range, code, message }) => ({ span: lines.spanOf(range), code, message }));
    return { file, text, facts: { anyUses: [], brandCasts: [], ...facts, errors } };
  }

  private open({ file, config }: FileQuery): OpenFile & { program: Program } {
    const { program } = this.projects.owning(file, config);
    const source = program.checker.sourceFile(file);
    if (!source) throw new Error(`The compiler did not load ${file}.`);
    return { program, checker: program.checker, source, brands: new Brands(program, this.files) };
  }

  private configDiagnostics({ program, config, included }: Project): CompilerDiagnostic[] {
    if (config === undefined) return [];
    // Reports the user's config, not the one that we generate for a file that is not included.
    const own = included ? program : this.projects.open(config);
    const diagnostics = own.configDiagnostics().filter(({ code }) => !NO_INPUTS.has(code));
    return placeDiagnostics(this.files, diagnostics, config);
  }
}
