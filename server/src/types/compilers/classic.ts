import { posix } from 'node:path';
import type * as ts from 'typescript-6';
import type { FileChanges, CompilerFiles } from '../compiler-files';
import { getOrAdd } from '../../get-or-add';
import { ClassicChecker } from './classic-checker';
import { ClassicSnapshot } from './classic-snapshot';
import type { Compiler, ParsedConfig, Program, RawDiagnostic } from './compiler';

/** `matchFiles` is an internal API: `sys.readDirectory`, but over listings that we supply. */
export type ClassicModule = typeof ts & {
  matchFiles(
    folder: string,
    extensions: readonly string[] | undefined,
    excludes: readonly string[] | undefined,
    includes: readonly string[] | undefined,
    useCaseSensitiveFileNames: boolean,
    currentDirectory: string,
    depth: number | undefined,
    list: CompilerFiles['list'],
    realpath: (file: string) => string,
  ): string[];
};

type FileHost = Required<
  Pick<ts.LanguageServiceHost, 'realpath' | 'readFile' | 'fileExists' | 'readDirectory'>
> & {
  useCaseSensitiveFileNames: boolean;
};

/** TypeScript 5.0 to 6.x: a language service for each config, all sharing their parsed files. */
export class ClassicCompiler implements Compiler {
  readonly version: string;
  private readonly registry: ts.DocumentRegistry;
  private readonly configs = new Map<string, ts.ParsedCommandLine>();
  private readonly services = new Map<
    string,
    { parsed: ts.ParsedCommandLine; service: ts.LanguageService }
  >();
  private updates = 0;

  constructor(
    private readonly module: ClassicModule,
    private readonly files: CompilerFiles,
    private readonly isCancelled: () => boolean,
  ) {
    this.version = module.version;
    this.registry = module.createDocumentRegistry(module.sys.useCaseSensitiveFileNames);
  }

  readConfig(config: string): ParsedConfig {
    const { fileNames, projectReferences = [] } = this.parse(config);
    return { files: fileNames, references: projectReferences.map(({ path }) => path) };
  }

  open(config: string): Program {
    const parsed = this.parse(config);
    const earlier = this.services.get(config);
    // A service never resolves imports again, so a changed config needs a new one. Parsed files are reused.
    const service = earlier?.parsed === parsed ? earlier.service : this.createService(config, parsed);
    const program = service.getProgram();
    if (service !== earlier?.service) earlier?.service.dispose();
    this.services.set(config, { parsed, service });
    if (!program) throw new Error(`The compiler could not load ${config}.`);

    const convert = (all: readonly ts.Diagnostic[]): RawDiagnostic[] => all.map((one) => this.convert(one));
    return {
      checker: new ClassicChecker(this.module, service, program),
      has: (file) => program.getSourceFile(file) !== undefined,
      fileNames: () => program.getSourceFiles().map(({ fileName }) => fileName),
      configDiagnostics: () =>
        convert([...this.module.getConfigFileParsingDiagnostics(parsed), ...program.getOptionsDiagnostics()]),
      syntaxDiagnostics: (file) => convert(service.getSyntacticDiagnostics(file)),
      // Checking a file can add errors that are in no file, such as a missing global type, and returns those too.
      typeDiagnostics: (file) =>
        convert([...new Set([...service.getSemanticDiagnostics(file), ...program.getGlobalDiagnostics()])]),
    };
  }

  close(config: string): void {
    this.services.get(config)?.service.dispose();
    this.services.delete(config);
  }

  update({ edited, mayResolveAnew }: FileChanges): void {
    if (edited.length > 0) this.updates++;
    if (mayResolveAnew) this.configs.clear();
  }

  private parse(config: string): ts.ParsedCommandLine {
    return getOrAdd(this.configs, config, () => {
      const host = this.fileHost();
      const source = this.module.readJsonConfigFile(config, (file) => host.readFile(file) ?? '');
      const folder = posix.dirname(config);
      return this.module.parseJsonSourceFileConfigFileContent(source, host, folder, undefined, config);
    });
  }

  private fileHost(): FileHost {
    const { module, files } = this;
    const { useCaseSensitiveFileNames: exactCase } = module.sys;
    const realpath = (file: string): string => module.sys.realpath?.(file) ?? file;
    return {
      useCaseSensitiveFileNames: exactCase,
      realpath,
      readFile: (file) => files.read(file),
      fileExists: (file) => files.kindOf(file) === 'file',
      readDirectory: (folder, extensions, excludes, includes, depth) =>
        module.matchFiles(
          folder,
          extensions,
          excludes,
          includes,
          exactCase,
          folder,
          depth,
          (at) => files.list(at),
          realpath,
        ),
    };
  }

  private createService(config: string, parsed: ts.ParsedCommandLine): ts.LanguageService {
    const { module, files } = this;
    const host: ts.LanguageServiceHost & { useSourceOfProjectReferenceRedirect(): boolean } = {
      ...this.fileHost(),
      useCaseSensitiveFileNames: () => module.sys.useCaseSensitiveFileNames,
      directoryExists: (folder) => files.kindOf(folder) === 'folder',
      getDirectories: (folder) => files.list(folder).directories,
      getCurrentDirectory: () => posix.dirname(config),
      getCompilationSettings: () => parsed.options,
      getProjectReferences: () => parsed.projectReferences,
      getParsedCommandLine: (file) => (files.kindOf(file) === 'file' ? this.parse(file) : undefined),
      // References need not have been built.
      useSourceOfProjectReferenceRedirect: () => true,
      getScriptFileNames: () => parsed.fileNames,
      getProjectVersion: () => String(this.updates),
      getScriptVersion: (file) => String(files.versionOf(file)),
      getScriptSnapshot: (file) =>
        files.isReadable(file) ? new ClassicSnapshot(() => files.read(file) ?? '') : undefined,
      getDefaultLibFileName: (options) => module.getDefaultLibFilePath(options).replaceAll('\\', '/'),
      getCancellationToken: () => ({ isCancellationRequested: this.isCancelled }),
    };
    return module.createLanguageService(host, this.registry);
  }

  private convert(diagnostic: ts.Diagnostic): RawDiagnostic {
    const { file, start = 0, length = 0, code, category, messageText, relatedInformation = [] } = diagnostic;
    return {
      file: file?.fileName,
      span: { start, end: start + length },
      code,
      category: this.module.DiagnosticCategory[category],
      message: this.module.flattenDiagnosticMessageText(messageText, '\n'),
      unused: Boolean(diagnostic.reportsUnnecessary),
      related: relatedInformation.map((related) => this.convert(related)),
    };
  }
}
