import type { Position } from '../../text';
import type { Counting } from './columns';

/** How to ask a language's own checker. Paths are absolute. */
export interface NativeChecker {
  /** The folders to run it in, for the files that changed. These may be gone. */
  projectsOf(files: string[], place: NativePlace): Promise<string[]>;
  /** Why a file that is in none of those was not checked. */
  outsideProject: string;
  /** Throws a `Refusal` if the checker is missing, or cannot finish. */
  check(project: string, place: NativePlace): Promise<NativeAnswer>;
}

export interface NativeAnswer {
  diagnostics: NativeDiagnostic[];
  /** Whether an error elsewhere has kept the checker from looking at a file. */
  wasSkipped?(file: string): boolean;
  /** For a file that is no part of what the checker builds. */
  whyLeftOut?(file: string): string | undefined;
}

export interface NativePlace {
  /** The copy of one side of the change. */
  copy: string;
  /** The project itself, where its packages are installed. It must not be changed. */
  root: string;
  /** A folder that is kept between checks. */
  cache: string;
  run: RunProgram;
}

export interface NativeDiagnostic {
  file: string;
  start: Position;
  end?: Position;
  counting: Counting;
  isError: boolean;
  /** Such as `cargo E0308`. */
  source: string;
  message: string;
}

export interface ProgramCall {
  program: string;
  args: string[];
  cwd: string;
  variables?: Record<string, string>;
}

export interface ProgramOutput {
  code: number | null;
  stdout: string;
  stderr: string;
}

export type RunProgram = (call: ProgramCall) => Promise<ProgramOutput>;
