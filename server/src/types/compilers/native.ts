import type * as ast from 'typescript/ast';
import type * as fs from 'typescript/fs';
import type * as sync from 'typescript/sync';
import type { FileChanges, CompilerFiles } from '../compiler-files';
import { getOrAdd } from '../../get-or-add';
import type { Compiler, ParsedConfig, Program, RawDiagnostic } from './compiler';
import { NativeChecker } from './native-checker';

interface NativeModules {
  sync: typeof sync;
  ast: typeof ast;
  fs: typeof fs;
}

/** Without it, completions outside a member access fail. */
const userPreferences = { includeCompletionsForModuleExports: false };

const GLOBAL_TYPES = 'Array Boolean Function IArguments Number Object RegExp String'.split(' ');

/** TypeScript 7.1 and later: a process of its own, which asks us about each file that it wants. */
export class NativeCompiler implements Compiler {
  private readonly api: sync.API;
  private snapshot: sync.Snapshot;
  private readonly configs = new Map<string, ParsedConfig>();
  /** Edits are sent with the next request, which saves the compiler a snapshot. */
  private readonly unsentEdits = new Set<string>();

  constructor(
    readonly version: string,
    private readonly modules: NativeModules,
    files: CompilerFiles,
  ) {
    this.api = new modules.sync.API({ fs: callbacksOver(files, modules.fs.serverFS) });
    this.snapshot = this.api.createSnapshot({ userPreferences });
  }

  readConfig(config: string): ParsedConfig {
    return getOrAdd(this.configs, config, () => {
      const { fileNames, projectReferences = [] } = this.api.parseConfigFile(config);
      return { files: fileNames, references: projectReferences.map(({ path }) => path) };
    });
  }

  open(config: string): Program {
    const known = this.snapshot.getConfiguredProject(config);
    if (!known) this.advance({ openProjects: [config] });
    else if (known.dirty || this.unsentEdits.size > 0) this.advance({ ensurePrograms: [known.id] });
    const project = this.snapshot.getConfiguredProject(config);
    if (!project) throw new Error(`The compiler could not load ${config}.`);

    const { program } = project;
    const { declaration, composite } = program.getCompilerOptions();
    let globalErrors: readonly sync.Diagnostic[] | undefined;
    const convert = (all: readonly sync.Diagnostic[]): RawDiagnostic[] => all.map((one) => this.convert(one));
    return {
      checker: new NativeChecker(this.modules, this.api, project),
      has: (file) => program.getSourceFileMetadata(file) !== undefined,
      fileNames: () => program.getSourceFileNames(),
      configDiagnostics: () =>
        convert([...program.getConfigFileParsingDiagnostics(), ...program.getProgramDiagnostics()]),
      syntaxDiagnostics: (file) => convert(program.getSyntacticDiagnostics(file)),
      typeDiagnostics: (file) =>
        convert([
          ...program.getSemanticDiagnostics(file),
          ...(declaration || composite ? program.getDeclarationDiagnostics(file) : []),
          ...(globalErrors ??= this.lacksGlobalType(project) ? program.getGlobalDiagnostics() : []),
        ]),
    };
  }

  close(config: string): void {
    this.advance({ closeProjects: [config] });
  }

  update({ edited, mayResolveAnew }: FileChanges): void {
    if (mayResolveAnew) {
      this.configs.clear();
      this.unsentEdits.clear();
      // The new snapshot starts with no project, and each is loaded again when it is next asked for.
      this.replaceSnapshot(this.api.createSnapshot({ userPreferences }));
    } else {
      for (const file of edited) this.unsentEdits.add(file);
    }
  }

  /** A cheap test for whether `getGlobalDiagnostics` is needed, which checks the whole program after each edit. */
  private lacksGlobalType({ checker }: sync.Project): boolean {
    const { Type } = this.modules.sync.SymbolFlags;
    return this.api
      .batch(...GLOBAL_TYPES.map((name) => checker.resolveName.gen(name, Type)))
      .some((found) => !found);
  }

  private advance(changes: sync.CreateSnapshotParams): void {
    const fileNotifications = this.unsentEdits.size > 0 ? { changed: [...this.unsentEdits] } : undefined;
    this.replaceSnapshot(this.snapshot.update({ ...changes, fileNotifications, userPreferences }));
    this.unsentEdits.clear();
  }

  private replaceSnapshot(next: sync.Snapshot): void {
    this.snapshot.dispose();
    this.snapshot = next;
  }

  private convert(diagnostic: sync.Diagnostic): RawDiagnostic {
    const { fileName, pos, end, code, category, relatedInformation = [] } = diagnostic;
    return {
      file: fileName,
      span: { start: Math.max(pos, 0), end: Math.max(end, 0) },
      code,
      category: this.modules.sync.DiagnosticCategory[category],
      message: this.modules.sync.flattenDiagnosticMessage(diagnostic, '\n'),
      unused: diagnostic.reportsUnnecessary ?? false,
      related: relatedInformation.map((related) => this.convert(related)),
    };
  }
}

function callbacksOver(files: CompilerFiles, server: typeof fs.serverFS): fs.FileSystemCallbacks {
  return {
    fileExists: (file) => files.kindOf(file) === 'file',
    directoryExists: (folder) => files.kindOf(folder) === 'folder',
    getAccessibleEntries: (folder) => ({ ...files.list(folder), symlinks: undefined }),
    readFile(file) {
      const overlay = files.overlayOf(file);
      // Half of a surrogate pair would end the process.
      return overlay === undefined ? server.useOS : overlay?.toWellFormed();
    },
    realpath: server.useOS,
    stat: server.fakeStat,
    writeFile: server.error,
    removeFile: server.error,
  };
}
