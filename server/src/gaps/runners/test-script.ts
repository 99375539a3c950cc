import { parse } from 'shell-quote';

/** One call of a program in a package script. */
export interface Invocation {
  args: string[];
  variables: Record<string, string>;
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
  return commandsIn(script).flatMap((words) => {
    const at = words.findIndex((word) => /([^\\/]*?)(?:\.[cm]?js)?$/.exec(word)?.[1] === program);
    const called = scriptsCalled(words, scripts).filter((other) => other !== name);
    const variables = assignmentsIn(at < 0 ? words : words.slice(0, at));
    if (called.length === 0) return at < 0 ? [] : [{ args: words.slice(at + 1), variables }];
    const extra = called.length === 1 ? words.slice(words.indexOf(called[0] ?? '') + 1) : [];
    const forwarded = words.some((word) => SCRIPT_RUNNERS.has(word))
      ? []
      : extra.filter((word) => word !== '--');
    return called
      .flatMap((other) => invocationsOf(program, scripts, other, [...visiting, name]))
      .map((inner) => ({
        args: [...inner.args, ...forwarded],
        variables: { ...variables, ...inner.variables },
      }));
  });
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
