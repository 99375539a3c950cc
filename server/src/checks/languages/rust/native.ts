import { copyFileSync, existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { findProgram, isOutside, relativeTo } from '../../../files';
import type {
  NativeChecker,
  NativeDiagnostic,
  NativePlace,
  ProgramOutput,
} from '../../native/native-checker';
import { failed, foldersWith, notInstalled, originalOf } from '../../native/tools';

/** The part of cargo's JSON that is used. */
interface CargoRecord {
  manifest_path: string;
  target: { kind: string[]; src_path: string };
  message?: CompilerMessage;
}

interface CompilerMessage {
  level: string;
  message: string;
  code: { code: string } | null;
  spans: Place[];
}

interface Place {
  file_name: string;
  line_start: number;
  line_end: number;
  column_start: number;
  column_end: number;
  is_primary: boolean;
  label: string | null;
  expansion: { span: Place } | null;
}

const FIX =
  'Make "cargo check" start in the project. TS Oracle downloads nothing, so run "cargo fetch" first.';

export const native: NativeChecker = {
  outsideProject: 'No Cargo.toml is above it, so cargo was not asked.',

  async projectsOf(files, place) {
    const workspaces = new Set<string>();
    for (const folder of foldersWith('Cargo.toml', files, place)) {
      const output = await cargo(folder, place, 'locate-project', '--workspace', '--message-format=plain');
      if (output.code !== 0) throw failed('cargo', output, FIX);
      workspaces.add(path.dirname(output.stdout.trim()));
    }
    return [...workspaces];
  },

  async check(project, place) {
    // A library often keeps its lock file out of git.
    const lock = path.join(project, 'Cargo.lock');
    if (!existsSync(lock) && existsSync(originalOf(lock, place))) copyFileSync(originalOf(lock, place), lock);
    const flags = ['--workspace', '--all-targets', '--keep-going', '--quiet', '--message-format=json'];
    const output = await cargo(project, place, 'check', ...flags);
    const records = output.stdout
      .split('\n')
      .filter((line) => line.startsWith('{"reason":"compiler-'))
      .map((line): CargoRecord => JSON.parse(line));
    const diagnostics = records.flatMap(({ message }) => (message ? diagnosticOf(project, message) : []));
    if (output.code !== 0 && !diagnostics.some(({ isError }) => isError)) throw failed('cargo', output, FIX);
    return { diagnostics, wasSkipped: skippedBy(records, place) };
  },
};

/** The compiler stops in a target that has an error, and cargo passes over the packages that need it. */
function skippedBy(records: CargoRecord[], place: NativePlace): (file: string) => boolean {
  const own = records.filter(({ target }) => !target.kind.includes('custom-build'));
  const built = new Set(
    own.flatMap(({ message, manifest_path }) => (message ? [] : path.dirname(manifest_path))),
  );
  const wrong = own.flatMap(({ message, target }) =>
    message?.level === 'error' ? path.dirname(target.src_path) : [],
  );
  return (file) =>
    foldersWith('Cargo.toml', [file], place).some((one) => !built.has(one)) ||
    wrong.some((folder) => !isOutside(relativeTo(folder, file)));
}

function cargo(cwd: string, { run, cache }: NativePlace, ...args: string[]): Promise<ProgramOutput> {
  const program = findProgram('cargo', [path.join(homedir(), '.cargo', 'bin')]);
  if (!program) throw notInstalled('cargo', 'Install Rust from https://rustup.rs.');
  const target = path.join(cache, 'cargo');
  const variables = {
    CARGO_NET_OFFLINE: 'true',
    RUSTUP_AUTO_INSTALL: '0',
    CARGO_TARGET_DIR: target,
    CARGO_INCREMENTAL: '0',
  };
  return run({ program, args, cwd, variables });
}

function diagnosticOf(project: string, { level, message, code, spans }: CompilerMessage): NativeDiagnostic[] {
  const primary = spans.find((one) => one.is_primary);
  // An error inside a macro is shown where the macro is called.
  let place = primary;
  while (place?.expansion) place = place.expansion.span;
  if (!place || !/^(?:error|warning)/.test(level)) return [];
  return [
    {
      file: path.resolve(project, place.file_name),
      start: { line: place.line_start, column: place.column_start },
      end: { line: place.line_end, column: place.column_end },
      counting: { unit: 'code point' },
      isError: level !== 'warning',
      source: code ? `cargo ${code.code}` : 'cargo',
      message: primary?.label ? `${message}: ${primary.label}` : message,
    },
  ];
}
