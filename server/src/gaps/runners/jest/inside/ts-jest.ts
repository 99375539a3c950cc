// Has ts-jest do only the work that its output depends on.
import { intercept, isObject } from '../../../probe/core/intercept';

interface TypeScript {
  /** From 5.3 on. */
  JSDocParsingMode?: { ParseForTypeErrors: number };
  createDocumentRegistry(isCaseSensitive: boolean, folder: string, jsDocParsingMode?: number): object;
  createLanguageService(host: object, registry: object): object;
}

interface Compiler {
  _ts: TypeScript;
  configSet: { resolvedTransformers: { before: unknown[]; after: unknown[] } };
}

/** `exported` is of its `config-set.js`. A verdict is about the tests alone, and ts-jest has no flag for that. */
export function skipTypeCheck({ ConfigSet }: Record<string, unknown>): void {
  if (isObject(ConfigSet) && isObject(ConfigSet.prototype))
    ConfigSet.prototype.shouldReportDiagnostics = (): boolean => false;
}

/**
 * `exported` is of its `ts-compiler.js`, which parses the project and all its typings as soon as it is made. That takes
 * seconds, and is not needed while jest's cache has every file.
 */
export function parseOnDemand({ TsCompiler }: Record<string, unknown>): void {
  if (!isObject(TsCompiler) || !isObject(TsCompiler.prototype)) return;
  intercept(TsCompiler.prototype, '_createLanguageService', (proceed, _, self) => {
    const compiler: Compiler = Object(self);
    const { _ts: ts, configSet } = compiler;
    const { before, after } = configSet.resolvedTransformers;
    // A transformer of the project's own is given the first program, and may read JSDoc. One is ts-jest's.
    if (before.length + after.length > 1) return proceed();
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
