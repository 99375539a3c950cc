// Has ts-jest do only the work that its output depends on.
import { intercept, isObject } from '../../../probe/core/intercept';
import { afterLoading } from './after-loading';

interface TypeScript {
  /** From 5.3 on. */
  JSDocParsingMode?: { ParseForTypeErrors: number };
  createDocumentRegistry(isCaseSensitive: boolean, folder: string, jsDocParsingMode?: number): object;
  createLanguageService(host: object, registry: object): object;
}

interface Compiler {
  _ts: TypeScript;
  _fileContentCache?: Map<unknown, unknown>;
  configSet: {
    resolvedTransformers: { before: unknown[]; after: unknown[] };
    parsedTsConfig: { options: { plugins?: unknown[] } };
  };
}

/**
 * Ts-jest parses the project and all its typings as soon as it starts. That takes seconds, and is not needed while
 * jest's cache has every file. Only for test workers: it may then happen inside a test, and they repeat a timeout.
 */
export function parseOnDemand(): void {
  afterLoading(/[\\/]ts-jest[\\/].*[\\/]ts-compiler\.js$/, ({ TsCompiler }) => {
    if (!isObject(TsCompiler) || !isObject(TsCompiler.prototype)) return;
    deferProgram(TsCompiler.prototype);
    compileGivenText(TsCompiler.prototype);
  });
}

/** For a file that its program has not read yet, ts-jest would compile the disk, and not the served text. */
function compileGivenText(compilers: object): void {
  intercept(compilers, 'getCompiledOutput', (proceed, [text, file], self) => {
    const { _fileContentCache: texts }: Compiler = Object(self);
    if (texts && !texts.has(file)) texts.set(file, text);
    return proceed();
  });
}

function deferProgram(compilers: object): void {
  intercept(compilers, '_createLanguageService', (proceed, _, self) => {
    const compiler: Compiler = Object(self);
    const { _ts: ts, configSet } = compiler;
    const { before, after } = configSet.resolvedTransformers;
    // Ts-jest adds one transformer, for hoisting. The project's own are given the first program, and may read JSDoc.
    if (before.length + after.length > 1 || configSet.parsedTsConfig.options.plugins?.length)
      return proceed();
    Object.assign(compiler, { _ts: withoutFirstProgram(ts) });
    try {
      return proceed();
    } finally {
      Object.assign(compiler, { _ts: ts });
    }
  });
}

function withoutFirstProgram(ts: TypeScript): TypeScript {
  // As `tsc` does, which then skips the comments of TypeScript files.
  const jsDocParsingMode = ts.JSDocParsingMode?.ParseForTypeErrors;
  return {
    ...ts,
    createDocumentRegistry: (isCaseSensitive, folder) =>
      ts.createDocumentRegistry(isCaseSensitive, folder, jsDocParsingMode),
    createLanguageService: (host, registry) => ({
      ...ts.createLanguageService({ ...host, jsDocParsingMode }, registry),
      getProgram: () => undefined,
    }),
  };
}
