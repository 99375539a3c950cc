import { parse } from 'shell-quote';

/** One call of a program in a package script. */
export interface Invocation {
  args: string[];
  variables: Record<string, string>;
  nodeArgs: string[];
  /** What stands before the call and is not understood: an unknown wrapper, or a `cd`. */
  passedOver: string[];
}

export type Scripts = Record<string, string | undefined>;

const PACKAGE_MANAGERS = new Set(['npm', 'pnpm', 'yarn', 'bun', 'node']);
const SCRIPT_RUNNERS = new Set(['run-s', 'run-p', 'npm-run-all']);
const SEPARATORS = new Set(['&&', '||', ';', '|', '&']);

/** The calls of `program` that a script makes, itself or through other scripts. */
export function invocationsOf(
  program: string,
  scripts: Scripts,
  name: string,
  visiting: string[] = [],
): Invocation[] {
  const script = scripts[name];
  if (script === undefined || visiting.includes(name)) return [];
  const exported: Record<string, string> = {};
  const moves: string[] = [];
  return commandsIn(script).flatMap((words) => {
    if (words[0] === 'export') Object.assign(exported, assignmentsIn(words));
    if (words[0] === 'cd') moves.push(words.join(' '));
    const called = scriptsCalled(words, scripts).filter((other) => other !== name);
    const calls = (word: string): boolean =>
      called.length > 0
        ? PACKAGE_MANAGERS.has(word) || SCRIPT_RUNNERS.has(word)
        : /([^\\/]*?)(?:\.[cm]?js)?$/.exec(word)?.[1] === program;
    const at = words.findIndex(calls);
    if (at < 0) return [];
    const prefix = readPrefix(words.slice(0, at));
    const outer = {
      variables: { ...exported, ...prefix.variables },
      nodeArgs: prefix.nodeArgs,
      passedOver: [...moves, ...prefix.passedOver],
    };
    if (called.length === 0) return [{ ...outer, args: words.slice(at + 1) }];
    const forwarded = SCRIPT_RUNNERS.has(words[at] ?? '')
      ? []
      : words.slice(words.indexOf(called[0] ?? '') + 1).filter((word) => word !== '--');
    return called
      .flatMap((other) => invocationsOf(program, scripts, other, [...visiting, name]))
      .map((inner) => ({
        args: [...inner.args, ...forwarded],
        variables: { ...outer.variables, ...inner.variables },
        nodeArgs: [...outer.nodeArgs, ...inner.nodeArgs],
        passedOver: [...outer.passedOver, ...inner.passedOver],
      }));
  });
}

/** They only find the program, or set the variables that are read here anyway. */
const LAUNCHERS = new Set(['npx', 'npm', 'pnpm', 'yarn', 'exec', 'run', 'cross-env', 'env', '--']);

/** What stands before a program's name: `TZ=UTC`, `node --expose-gc`, `dotenv -e .env.test --`. */
function readPrefix(words: string[]): Omit<Invocation, 'args'> {
  const variables = assignmentsIn(words);
  const [first, ...rest] = words.filter((word) => !/^\w+=/.test(word) && !LAUNCHERS.has(word));
  if (first === undefined || first === 'node') return { variables, nodeArgs: rest, passedOver: [] };
  if (first !== 'dotenv' || rest.some((word, index) => index % 2 === 0 && word !== '-e')) {
    return { variables, nodeArgs: [], passedOver: [[first, ...rest].join(' ')] };
  }
  // For dotenv the first file wins, and for Node the last.
  const files = rest.length > 0 ? rest.filter((word) => word !== '-e').toReversed() : ['.env'];
  return { variables, nodeArgs: files.map((file) => `--env-file=${file}`), passedOver: [] };
}

function commandsIn(script: string): string[][] {
  const commands: string[][] = [[]];
  let redirected = false;
  for (const token of parse(script, process.env)) {
    const operator = typeof token === 'object' && 'op' in token && token.op !== 'glob' ? token.op : undefined;
    if (operator && SEPARATORS.has(operator)) {
      commands.push([]);
      redirected = false;
    } else if (operator) {
      redirected ||= /[<>]/.test(operator);
      // The `2` of `2>&1`.
      if (/^\d$/.test(commands.at(-1)?.at(-1) ?? '') && operator === '>&') commands.at(-1)?.pop();
    } else if (!redirected && (typeof token === 'string' || 'pattern' in token)) {
      commands.at(-1)?.push(typeof token === 'string' ? token : token.pattern);
    }
  }
  return commands;
}

/** `npm run unit`, `pnpm unit`, `run-s lint test:*`. */
function scriptsCalled(words: string[], scripts: Scripts): string[] {
  const at = words.findIndex((word) => PACKAGE_MANAGERS.has(word) || SCRIPT_RUNNERS.has(word));
  const names = words
    .slice(at + 1)
    .filter((word) => !word.startsWith('-') && word !== 'run' && word !== 'run-script');
  if (at < 0) return [];
  const wanted = SCRIPT_RUNNERS.has(words[at] ?? '') ? names : names.slice(0, 1);
  return wanted.flatMap((name) =>
    Object.keys(scripts).filter((script) =>
      name.endsWith('*') ? script.startsWith(name.replace(/\*+$/, '')) : script === name,
    ),
  );
}

/** `TZ=UTC vitest`, also after `cross-env` or `env`. */
function assignmentsIn(words: string[]): Record<string, string> {
  const pairs = words.flatMap((word) => {
    const [, name, value] = /^(\w+)=(.*)$/s.exec(word) ?? [];
    return name ? [[name, value ?? '']] : [];
  });
  return Object.fromEntries(pairs);
}

/** A word as a POSIX shell or PowerShell needs it, so that it stays text. */
export function shellWord(word: string): string {
  if (/^[\w./:=@-]+$/.test(word)) return word;
  return `'${word.replaceAll("'", process.platform === 'win32' ? "''" : `'\\''`)}'`;
}
