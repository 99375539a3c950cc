// What the engine needs of a compiler. `classic.ts` gives it for 5.0 to 6.x, and `native.ts` for 7.1 and later.
import type { Span } from '../../text';
import type { FileChanges } from '../compiler-files';
import type { Checker } from './checker';

export interface Compiler {
  readonly version: string;
  readConfig(config: string): ParsedConfig;
  /** Loads the config's program if needed. The result is valid until the next `update`. */
  open(config: string): Program;
  close(config: string): void;
  update(changes: FileChanges): void;
}

export interface ParsedConfig {
  files: string[];
  /** Config files, or folders that hold a `tsconfig.json`. */
  references: string[];
}

export interface Program {
  readonly checker: Checker;
  has(file: string): boolean;
  fileNames(): readonly string[];
  configDiagnostics(): RawDiagnostic[];
  syntaxDiagnostics(file: string): RawDiagnostic[];
  /** Includes the errors of declaration output, if the config asks for that. */
  typeDiagnostics(file: string): RawDiagnostic[];
}

export interface RawDiagnostic {
  file: string | undefined;
  span: Span;
  code: number;
  /** The name in the compiler's own `DiagnosticCategory`. */
  category: string | undefined;
  message: string;
  unused: boolean;
  related: RawDiagnostic[];
}
