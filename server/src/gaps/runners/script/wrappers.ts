// What stands before a program's name in a script: `TZ=UTC`, `node --expose-gc`, `dotenv -e .env.test --`.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'jsonc-parser';
import { flagsWith, valuesOf } from './flags';
import type { Invocation } from './invocation';
import { isNodeFlag } from './node-flags';
import { programNamed } from './program-name';

/** They only find the program, or set the variables that are read here anyway. */
const LAUNCHER = /^(?:npx|pnpx|bunx|cross-env|env|exec|time|call|then|else|do|\{)$/;
const MANAGER = /^(?:npm|pnpm|yarn)$/;
const LAUNCHER_FLAG = /^(?:--|-[ysq]|--(?:yes|no|no-install|silent|quiet))$/;

const COVERAGE_VALUE =
  /^(?:-[rnxeoit]|--(?:reporter|include|exclude|extension|require|src|config|nycrc-path|cwd|lines|branches|functions|statements|reports?-dir|temp-dir(?:ectory)?))$/;

interface Wrapper {
  isOwn(word: string, at: number, args: string[]): boolean;
  /** The Node flags that replace it. Nothing if its arguments are not understood. */
  nodeArgs(own: string[], folder: string): string[] | undefined;
}

const WRAPPERS = new Map<string, Wrapper>([
  ['node', { isOwn: isNodeFlag, nodeArgs: (own) => own }],
  ['c8', { isOwn: flagsWith(COVERAGE_VALUE), nodeArgs: () => [] }],
  ['nyc', { isOwn: flagsWith(COVERAGE_VALUE), nodeArgs: requiredByNyc }],
  ['dotenv', { isOwn: flagsWith(/^-e$/), nodeArgs: envFiles }],
]);

/** Takes off what is understood. The program is the first word that is left, and may be a wrapper of another kind. */
export function unwrap(command: string[], folder: string): Required<Omit<Invocation, 'inherited'>> {
  const variables: Record<string, string> = {};
  const nodeArgs: string[] = [];
  let words = command;
  for (;;) {
    const [word = '', ...args] = words;
    const program = programNamed(word);
    const wrapper = WRAPPERS.get(program);
    const ownCount = args.findIndex((...at) => !wrapper?.isOwn(...at));
    const replacement = wrapper?.nodeArgs(args.slice(0, ownCount), folder);
    const startsTool = program !== 'node' || /(?:^|[\\/])node_modules[\\/]/.test(args[ownCount] ?? '');
    if (/^\w+=/.test(word) || LAUNCHER.test(word) || LAUNCHER_FLAG.test(word)) {
      Object.assign(variables, assignmentsIn([word]));
      words = args;
    } else if (MANAGER.test(program) && /^(?:exec|x)$/.test(args[0] ?? '')) words = args.slice(1);
    else if (replacement && ownCount >= 0 && startsTool && !replacement.includes('--test')) {
      nodeArgs.push(...replacement);
      words = args.slice(ownCount);
    } else return { program, args, variables, nodeArgs };
  }
}

export function assignmentsIn(words: string[]): Record<string, string> {
  const pairs = words.flatMap((word) => {
    const [, name, value] = /^(\w+)=(.*)$/s.exec(word) ?? [];
    return name ? [[name, value ?? '']] : [];
  });
  return Object.fromEntries(pairs);
}

function envFiles(own: string[]): string[] | undefined {
  const args = own.filter((word) => word !== '--');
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
