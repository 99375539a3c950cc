// What stands before a program's name in a script: `TZ=UTC`, `node --expose-gc`, `dotenv -e .env.test --`.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'jsonc-parser';
import { valuesOf } from './flags';
import type { Invocation } from './invocation';

/** They only find the program, or set the variables that are read here anyway. */
const LAUNCHERS = new Set(['npx', 'npm', 'pnpm', 'yarn', 'exec', 'run', 'cross-env', 'env', '--']);

/** The Node flags that replace a wrapper, given its arguments. Nothing if they are not understood. */
const WRAPPERS = new Map<string, (args: string[], folder: string) => string[] | undefined>([
  ['node', (args) => args],
  ['c8', () => []],
  ['nyc', requiredByNyc],
  ['dotenv', envFiles],
]);

export function readPrefix(words: string[], folder: string): Omit<Invocation, 'args'> {
  const commands: [string, ...string[]][] = [];
  for (const word of words.filter((other) => !/^\w+=/.test(other) && !LAUNCHERS.has(other))) {
    if (commands.length === 0 || WRAPPERS.has(word)) commands.push([word]);
    else commands.at(-1)?.push(word);
  }
  const flags = commands.map(([name, ...args]) => WRAPPERS.get(name)?.(args, folder));
  return {
    variables: assignmentsIn(words),
    nodeArgs: flags.flatMap((some) => some ?? []),
    skippedCommands: commands.filter((_, at) => !flags[at]).map((command) => command.join(' ')),
  };
}

/** Assignments such as `TZ=UTC`, also after `cross-env` or `env`. */
export function assignmentsIn(words: string[]): Record<string, string> {
  const pairs = words.flatMap((word) => {
    const [, name, value] = /^(\w+)=(.*)$/s.exec(word) ?? [];
    return name ? [[name, value ?? '']] : [];
  });
  return Object.fromEntries(pairs);
}

function envFiles(args: string[]): string[] | undefined {
  if (args.some((word, index) => index % 2 === 0 && word !== '-e')) return undefined;
  // For dotenv the first file wins, and for Node the last.
  const files = args.length > 0 ? args.filter((word) => word !== '-e').toReversed() : ['.env'];
  return files.map((file) => `--env-file=${file}`);
}

/** Besides measuring coverage, nyc loads modules first, and many projects have it load their compiler. */
function requiredByNyc(args: string[], folder: string): string[] {
  const read = (name: string): { require?: unknown; nyc?: { require?: unknown } } | undefined =>
    existsSync(path.join(folder, name)) ? parse(readFileSync(path.join(folder, name), 'utf8')) : undefined;
  const given = valuesOf(args, /^(?:-i|--require)$/);
  const configured = (read('.nycrc') ?? read('.nycrc.json'))?.require ?? read('package.json')?.nyc?.require;
  const names = given.length > 0 ? given : [configured].flat().filter((name) => typeof name === 'string');
  return names.map((name) => `--require=${name}`);
}
