// Lists the commands that a package script runs, in order, through all the scripts that it calls.
import path from 'node:path';
import { findUp } from '../../../files';
import type { Invocation } from './invocation';
import { NO_MANIFEST, readManifest } from './manifest';
import { packageVariables } from './package-variables';
import { shellOf, splitAt, type Shell } from './shell';
import { programNamed } from './program-name';
import { kindOfStep } from './step-kinds';
import { assignmentsIn, unwrap } from './wrappers';

/** A piece of a script that a shell can run by itself. */
export interface ScriptLine {
  text: string;
  folder: string;
  variables: Record<string, string>;
}

export interface ScriptCommand extends Required<Invocation> {
  /** The line that it is in, perhaps with other commands in a pipe. */
  line: ScriptLine;
  /** The name of the script that it is in. */
  script: string;
  /** What it gets depends on a condition, a background job, a shell's state or an unknown wrapper. */
  needsShell: boolean;
  /** Its line is all that it needs: no caller adds a condition, arguments or a wrapper. */
  standsAlone: boolean;
  /** The script can pass although it fails. */
  isFailureHidden: boolean;
}

/** What one command leaves to the next. */
interface Scope extends Pick<
  ScriptCommand,
  'variables' | 'nodeArgs' | 'script' | 'needsShell' | 'standsAlone' | 'isFailureHidden'
> {
  folder: string;
  shell: Shell;
  ofManager: Record<string, string>;
  /** The scripts that are being read, each after its folder. */
  visiting: string[];
}

const PACKAGE_MANAGERS = new Set(['npm', 'pnpm', 'yarn', 'bun', 'node']);
const SCRIPT_RUNNERS = /^(?:run-[sp]|npm-run-all2?)$/;
const FOLDER_FLAG = /^(?:--prefix|--cwd|--dir|-C)$/;
const FOR_OTHER_PACKAGES = /^(?:-[rwF]|-ws|--(?:recursive|workspaces?|filter)\b.*|workspaces?|recursive)$/;
/** After these, only the shell knows which commands run, where, and with which variables. */
const CHANGES_SHELL =
  /^\s*(?:(?:if|for|while|case|trap|\{|\.|source|pushd|unset|test|\[|set -\w*a\w*)(?:\s|$)|\w+=\S*\s*$)/;
const IN_PARALLEL = /^(?:run-p|-p|--parallel)$/;

export function commandsOfScript(
  folder: string,
  name: string,
  shell = shellOf(folder),
): Promise<ScriptCommand[]> {
  return withHooks(name, [], {
    folder,
    shell,
    variables: {},
    ofManager: {},
    nodeArgs: [],
    script: name,
    needsShell: false,
    standsAlone: true,
    isFailureHidden: false,
    visiting: [],
  });
}

async function withHooks(name: string, args: string[], scope: Scope): Promise<ScriptCommand[]> {
  const names = findUp(scope.folder, '.yarnrc.yml') ? [name] : [`pre${name}`, name, `post${name}`];
  return (await Promise.all(names.map((own) => ofScript(own, own === name ? args : [], scope)))).flat();
}

async function ofScript(name: string, args: string[], outer: Scope): Promise<ScriptCommand[]> {
  const manifest = (await readManifest(outer.folder)) ?? NO_MANIFEST;
  const script = manifest.scripts[name];
  const key = `${outer.folder} ${name}`;
  if (script === undefined || outer.visiting.includes(key)) return [];
  return ofLines(script, args, {
    ...outer,
    ofManager: packageVariables(outer.folder, manifest, name),
    script: name,
    visiting: [...outer.visiting, key],
  });
}

/** A package manager appends `args` to the script, so they go to its last command. */
async function ofLines(script: string, args: string[], outer: Scope): Promise<ScriptCommand[]> {
  const { shell } = outer;
  const scope = { ...outer };
  const lines = splitAt(script, ['&&', ...shell.sequence], shell);
  const commands: ScriptCommand[] = [];
  for (const [at, { text }] of lines.entries()) {
    const line = lineOf(text, scope);
    const parts = splitAt(text, ['|', '||', '&'], shell);
    // The commands after a background job may need it.
    scope.needsShell ||= CHANGES_SHELL.test(text) || parts.some(({ next }) => next === '&');
    const isHidden = parts.length > 1 || lines.slice(at, -1).some(({ next }) => next !== '&&');
    for (const [index, part] of parts.entries()) {
      const forwarded = at === lines.length - 1 && index === parts.length - 1 ? args : [];
      const own = {
        ...scope,
        standsAlone: scope.standsAlone && !scope.needsShell && parts.length === 1 && forwarded.length === 0,
        isFailureHidden: scope.isFailureHidden || isHidden,
      };
      const [, grouped] = /^\s*\((.*)\)[^()]*$/s.exec(part.text) ?? [];
      const words = shell.wordsOf(part.text, { ...process.env, ...line.variables }, scope.folder);
      if (grouped !== undefined) commands.push(...(await ofLines(grouped, forwarded, own)));
      else if (words[0] === 'export') scope.variables = { ...scope.variables, ...assignmentsIn(words) };
      else if (words[0] === 'cd') scope.folder = path.resolve(scope.folder, words.at(-1) ?? '');
      else commands.push(...(await ofCommand([...words, ...forwarded], line, own)));
    }
  }
  return commands;
}

async function ofCommand(words: string[], line: ScriptLine, outer: Scope): Promise<ScriptCommand[]> {
  const { program, args, ...prefix } = unwrap(words, outer.folder);
  const variables = { ...outer.variables, ...prefix.variables };
  const scope = { ...outer, variables, nodeArgs: [...outer.nodeArgs, ...prefix.nodeArgs] };
  const startsScripts = (word: string): boolean => PACKAGE_MANAGERS.has(word) || SCRIPT_RUNNERS.test(word);
  const wrapped = startsScripts(program) ? -1 : args.findIndex((word) => startsScripts(programNamed(word)));
  const called =
    wrapped < 0
      ? await ofScriptsCalled(program, args, line, {
          ...scope,
          standsAlone: scope.standsAlone && scope.nodeArgs.length === 0,
        })
      : await ofScriptsCalled(programNamed(args[wrapped] ?? ''), args.slice(wrapped + 1), line, {
          ...scope,
          needsShell: true,
          standsAlone: false,
        });
  const { nodeArgs, script, needsShell, standsAlone, isFailureHidden, ofManager } = scope;
  const inherited = Object.keys(ofManager).filter((name) => !(name in variables));
  return (
    called ?? [
      {
        program,
        args,
        variables: { ...ofManager, ...variables },
        inherited,
        nodeArgs,
        line,
        script,
        needsShell,
        standsAlone,
        isFailureHidden,
      },
    ]
  );
}

/** For `npm run unit`, `pnpm unit`, `yarn jest` and `run-s lint test:*`. Nothing for any other command. */
async function ofScriptsCalled(
  program: string,
  args: string[],
  line: ScriptLine,
  outer: Scope,
): Promise<ScriptCommand[] | undefined> {
  const runsMany = SCRIPT_RUNNERS.test(program);
  const isPlain = (word: string, at: number): boolean =>
    !word.startsWith('-') && !FOLDER_FLAG.test(args[at - 1] ?? '') && !/^run(?:-script)?$/.test(word);
  const at = args.findIndex(isPlain);
  const [name = '', ...rest] = args.slice(at);
  const own = args.slice(0, program === 'npm' && !args.includes('--') ? undefined : at + 1);
  const runsItsOwn = program === 'node' ? !own.includes('--run') : program === 'bun' && args[0] === 'test';
  if (at < 0 || !(runsMany || PACKAGE_MANAGERS.has(program)) || runsItsOwn) return undefined;
  if (!runsMany && own.some((word) => FOR_OTHER_PACKAGES.test(word))) return undefined;

  const named = path.resolve(
    outer.folder,
    own.find((_, index) => FOLDER_FLAG.test(own[index - 1] ?? '')) ?? '',
  );
  const scope = { ...outer, folder: findUp(named, 'package.json') ?? named };
  const known = Object.keys((await readManifest(scope.folder))?.scripts ?? {});
  if (runsMany) {
    const names = args
      .filter(isPlain)
      .flatMap((pattern) =>
        known.filter((other) =>
          pattern.endsWith('*') ? other.startsWith(pattern.replace(/\*+$/, '')) : other === pattern,
        ),
      );
    const commands = (await Promise.all(names.map((other) => withHooks(other, [], scope)))).flat();
    // A script that runs beside the tests may be their server.
    const hasServer =
      [program, ...args].some((word) => IN_PARALLEL.test(word)) &&
      commands.some(
        (command) => kindOfStep(command) === 'other' && /serve|start|dev|watch|mock/.test(command.script),
      );
    return hasServer ? commands.map((command) => ({ ...command, needsShell: true })) : commands;
  }
  // npm keeps the flags before `--` for itself.
  const ownFlags = program !== 'npm' ? 0 : rest.includes('--') ? rest.indexOf('--') : rest.length;
  const forwarded = rest.filter(
    (word, index) => word !== '--' && !(index < ownFlags && word.startsWith('-')),
  );
  if (known.includes(name)) return withHooks(name, forwarded, scope);
  // These run a package's program by its name.
  return program === 'pnpm' || program === 'yarn' ? ofCommand([name, ...rest], line, outer) : undefined;
}

function lineOf(text: string, { folder, ofManager, variables }: Scope): ScriptLine {
  return { text: text.trim(), folder, variables: { ...ofManager, ...variables } };
}
