// What identifies the start of a program that is not Node, and what it is sent.
import { anyRunner } from '../../../runners/patterns';
import { hashText } from '../../core/capture/print-value';
import { paths } from '../paths';
import { lstatIfPresent, readFileSync } from '../real-fs';
import { changesRepositoryOf, repositoriesFor } from './git';
import type { GuardedRun } from './guarded-run';
import { pathsNamedIn, pathsOf } from './named-paths';
import { backUpForProgram, notePassedCode } from './passed-paths';

export interface Program {
  file: string;
  args: string[];
  folder: string;
  env: Record<string, unknown>;
  /** `file` and `args` are one line for a shell. */
  isForShell: boolean;
}

/** Set by us, a runner or the shell. They differ between runs, and say nothing of what a program will do. */
const IGNORED_VARIABLES = new RegExp(
  `^(?:TS_ORACLE_|${anyRunner('ownVariables')}|NODE_(?:OPTIONS|CHANNEL_|UNIQUE_ID)|npm_|FORCE_|(?:_|SHLVL|PWD|OLDPWD|NO_COLOR)$)`,
  'i',
);
const INTERPRETERS =
  /^(?:(?:ba|z|da|k)?sh|python[\d.]*|perl|ruby|make|pwsh|powershell|cmd|psql|mysql|sqlite3)$/i;
/** The ways in which a program reads its commands from a file. */
const READS_COMMANDS = /[<`]|\$\(|(?:^|\s)@|\bxargs\b|-from\b/;
/** A shell runs what Node prints as a command, and a mutant may have changed that output. */
const RUNS_NODE_OUTPUT = /(?:\$\(|`)\s*node\b|\bnode\b[^;&]*\|\s*(?:xargs|sh|bash)\b/;
const MAX_TEXT = 4096;

/** Throws unless the run may start it. Returns whether it is a program that does not guard itself. */
export function checkProgram(run: GuardedRun, program: Program): boolean {
  const { file, args, folder, env } = program;
  if (!isUnguarded(program) || file === '' || !lstatIfPresent(folder)) return false;
  const line = [file, ...args];
  const named = pathsNamedIn(program.isForShell ? line : args, folder);
  // Where a mutant skips `git init`, the same commands act on the repository around their folder.
  const repositories = repositoriesFor(line, folder, named);
  if (run.isMutatedOnRealDisk && isIrreversible(run, program))
    run.block({ kind: 'irreversible', subject: commandLineOf(program) });
  const words = [
    ...line,
    folder,
    repositories.join('\n'),
    changedVariables(env, run.settings.inherited),
    ownScripts(run, line, folder),
  ];
  run.call(
    { kind: 'program', words, paths: [folder, ...named] },
    { subject: commandLineOf(program), folder },
  );
  backUpForProgram(run, named);
  // A script may hand the source on, to a bundler.
  for (const script of run.settings.footprint ? [] : pathsNamedIn(line, folder).filter(isShellScript))
    for (const source of pathsNamedIn(readFileSync(script, 'utf8').split('\n'), folder))
      notePassedCode(run, source, false);
  return true;
}

export function isUnguarded(program: Program): boolean {
  return !isNode(program) && !isEsbuild(program);
}

/** Throws unless the run may send the program that. A shell or a database's client reads its commands this way. */
export function checkInput(run: GuardedRun, program: Program, input: unknown): void {
  if (isNode(program) || (typeof input !== 'string' && !ArrayBuffer.isView(input))) return;
  const bytes =
    typeof input === 'string'
      ? Buffer.from(input)
      : Buffer.from(input.buffer, input.byteOffset, input.byteLength);
  if (isEsbuild(program)) checkBuild(run, bytes, program.folder);
  else checkText(run, program, bytes.toString());
}

function checkText(run: GuardedRun, program: Program, text: string): void {
  const named = text.length > MAX_TEXT ? [] : pathsNamedIn([text], program.folder);
  run.call(
    { kind: 'input', words: [program.file, brief(text)], paths: named },
    { subject: commandLineOf(program) },
  );
  backUpForProgram(run, named);
}

export function hashVariables(env: Record<string, unknown>): Record<string, number> {
  return Object.fromEntries(Object.entries(env).map(([name, value]) => [name, hashText(String(value))]));
}

/** A Node process guards itself, whatever its arguments. Only `--run` starts a shell without `node:child_process`. */
function isNode({ file, args, isForShell }: Program): boolean {
  const line = [file, ...args].join(' ');
  const [, quoted, bare] = /^(?:"([^"]+)"|(\S+))[^;&|<>`$%()\r\n]*$/.exec(line) ?? [];
  const first = isForShell ? (quoted ?? bare ?? '') : file;
  return (
    ((first === process.execPath && !process.versions.bun) || nameOf(first) === 'node') &&
    !/\s--run\b/.test(line)
  );
}

/** Loaders start it whenever a text is not in their cache, as a mutant's never is. */
function isEsbuild({ file, args }: Program): boolean {
  return nameOf(file) === 'esbuild' && args.some((word) => word.startsWith('--service'));
}

/** Of esbuild's requests only a build uses the disk. Each string in one comes after its length, in four bytes. */
function checkBuild(run: GuardedRun, request: Buffer, folder: string): void {
  if (!request.includes('command\u0003\u0005\0\0\0build')) return;
  const strings: string[] = [];
  for (let at = 0; at + 4 < request.length; at++) {
    const length = request.readUInt32LE(at);
    if (length < MAX_TEXT) strings.push(request.toString('utf8', at + 4, at + 4 + length));
  }
  const base = strings[strings.indexOf('absWorkingDir') + 1] || folder;
  const imported = strings.flatMap((text) => text.match(/(?<=['"])\.{1,2}\/[^'"]+/g) ?? []);
  for (const file of pathsOf([...strings, ...imported], base)) notePassedCode(run, file, true);
  const outputs = strings.flatMap((text) => /^--out(?:dir|file)=(.+)/.exec(text)?.[1] ?? []);
  if (outputs.length === 0 || request.includes('write\u0001\0')) return;
  const named = pathsOf(outputs, base);
  run.call(
    { kind: 'input', words: ['esbuild', ...named], paths: named },
    { subject: `esbuild ${outputs.join(' ')}` },
  );
  backUpForProgram(run, named);
}

function isIrreversible({ settings }: GuardedRun, { file, args, folder, env, isForShell }: Program): boolean {
  const text = isForShell ? [file, ...args].join(' ') : inlineScriptOf(file, args);
  const commands = text ? text.split(/[;&|\n]+/).map(wordsOf) : [[file, ...args]];
  const start = typeof env.GIT_DIR === 'string' ? paths.resolve(folder, env.GIT_DIR) : folder;
  return RUNS_NODE_OUTPUT.test(text || '') || changesRepositoryOf(settings.root, commands, start);
}

function inlineScriptOf(file: string, args: string[]): string | undefined {
  if (!/^(?:cmd|pwsh|powershell)$/i.test(nameOf(file)))
    return args[0] === '-c' && INTERPRETERS.test(nameOf(file)) ? args[1] : undefined;
  // These take all the words that follow.
  const at = args.findIndex((word) => /^(?:\/[ck]|-c|-command)$/i.test(word));
  return at < 0
    ? undefined
    : args
        .slice(at + 1)
        .join(' ')
        .replace(/^"(.*)"$/s, '$1');
}

function wordsOf(command: string): string[] {
  return Array.from(
    command.matchAll(/'([^']*)'|"([^"]*)"|(\S+)/g),
    ([, single, double, bare]) => single ?? double ?? bare ?? '',
  );
}

function changedVariables(env: Record<string, unknown>, inherited: Record<string, number>): string {
  return [...new Set([...Object.keys(env), ...Object.keys(inherited)])]
    .filter((name) => !IGNORED_VARIABLES.test(name) && hashText(String(env[name])) !== inherited[name])
    .toSorted()
    .map((name) => `${name}=${brief(String(env[name]))}`)
    .join('\n');
}

/** The text of each script or list that the run has written itself, and now hands over. */
function ownScripts(run: GuardedRun, line: string[], folder: string): string {
  const isInterpreted = line
    .flatMap((text) => text.split(/\s+/))
    .some((word) => INTERPRETERS.test(nameOf(word)));
  return pathsNamedIn(line, folder)
    .filter((file) => run.journal.hasWritten(file) && lstatIfPresent(file)?.isFile())
    .map((file) => readFileSync(file).toString())
    .filter((text) => isInterpreted || READS_COMMANDS.test(line.join(' ')) || text.startsWith('#!'))
    .map(brief)
    .join('\n');
}

function isShellScript(file: string): boolean {
  return file.endsWith('.sh') && lstatIfPresent(file)?.isFile() === true;
}

/** Long or binary text becomes a hash, which a call pattern can treat as one random name. */
function brief(text: string): string {
  return text.length > MAX_TEXT || /[\0\uFFFD]/.test(text) ? String(hashText(text) >>> 0) : text;
}

function nameOf(file: string): string {
  return paths.basename(file).replace(/\.exe$/i, '');
}

function commandLineOf({ file, args }: Program): string {
  return [file, ...args].join(' ').trim();
}
