import { parse } from 'shell-quote';
import { globSync } from 'tinyglobby';
import type { Invocation } from './invocation';
import { assignmentsIn, readPrefix } from './wrappers';

type Scripts = Record<string, string | undefined>;

interface PackageScripts {
  folder: string;
  scripts: Scripts;
}

const PACKAGE_MANAGERS = new Set(['npm', 'pnpm', 'yarn', 'bun', 'node']);
const SCRIPT_RUNNERS = new Set(['run-s', 'run-p', 'npm-run-all']);
/** What only a shell can work out, unless it stands in single quotes. It is replaced by a word that no script has. */
const SUBSTITUTION = /('[^']*'|\\.)|\$\((?:[^()]|\([^()]*\))*\)|`[^`]*`|\$\{(?:\}|[^}]*$)/g;
const SUBSTITUTED = '\uFFFC';
const SEPARATORS = new Set(['&&', '||', ';', '|', '&']);

/** The calls of `program` that a script makes, itself or through other scripts. */
export function invocationsOf(
  program: string,
  { folder, scripts }: PackageScripts,
  name: string,
  visiting: string[] = [],
): Invocation[] {
  const script = scripts[name];
  if (script === undefined || visiting.includes(name)) return [];
  const exported: Record<string, string> = {};
  const moves: string[] = [];
  return commandsIn(script, folder).flatMap((words) => {
    if (words[0] === 'export') Object.assign(exported, assignmentsIn(words));
    if (words[0] === 'cd') moves.push(words.join(' '));
    const called = scriptsCalled(words, scripts).filter((other) => other !== name);
    const calls = (word: string): boolean =>
      called.length > 0
        ? PACKAGE_MANAGERS.has(word) || SCRIPT_RUNNERS.has(word)
        : /([^\\/]*?)(?:\.[cm]?js)?$/.exec(word)?.[1] === program;
    const at = words.findIndex(calls);
    if (at < 0) return [];
    const prefix = readPrefix(words.slice(0, at), folder);
    const outer = {
      variables: { ...exported, ...prefix.variables },
      nodeArgs: prefix.nodeArgs,
      skippedCommands: [...moves, ...prefix.skippedCommands],
    };
    if (called.length === 0) return [{ ...outer, program, args: words.slice(at + 1) }];
    const forwarded = SCRIPT_RUNNERS.has(words[at] ?? '')
      ? []
      : words.slice(words.indexOf(called[0] ?? '') + 1).filter((word) => word !== '--');
    return called
      .flatMap((other) => invocationsOf(program, { folder, scripts }, other, [...visiting, name]))
      .map((inner) => ({
        program,
        args: [...inner.args, ...forwarded],
        variables: { ...outer.variables, ...inner.variables },
        nodeArgs: [...outer.nodeArgs, ...inner.nodeArgs],
        skippedCommands: [...outer.skippedCommands, ...inner.skippedCommands],
      }));
  });
}

/** Whether a call has a part that only a shell can work out, such as `$(find test)`. */
export function needsShell(call: Invocation): boolean {
  return JSON.stringify([call.args, call.variables, call.nodeArgs]).includes(SUBSTITUTED);
}

/** `$NAME`, `${NAME}`, `${NAME:-default}` and `${NAME-default}`. */
function valueOf(reference: string): string {
  const [, name = '', colon, fallback] = /^(\w*)(?:(:?)[-=](.*))?$/s.exec(reference) ?? [];
  const value = process.env[name];
  if (reference === '') return '$';
  if (name === '' || /[$"']/.test(fallback ?? '')) return SUBSTITUTED;
  return (colon ? value || fallback : (value ?? fallback)) ?? '';
}

function commandsIn(script: string, folder: string): string[][] {
  const commands: string[][] = [[]];
  let redirected = false;
  for (const token of parse(
    script.replace(SUBSTITUTION, (_, literal?: string) => literal ?? SUBSTITUTED),
    valueOf,
  )) {
    const operator = typeof token === 'object' && 'op' in token && token.op !== 'glob' ? token.op : undefined;
    if (operator && SEPARATORS.has(operator)) {
      commands.push([]);
      redirected = false;
    } else if (operator) {
      redirected ||= /[<>]/.test(operator);
      // The `2` of `2>&1`.
      if (/^\d$/.test(commands.at(-1)?.at(-1) ?? '') && operator === '>&') commands.at(-1)?.pop();
    } else if (!redirected && (typeof token === 'string' || 'pattern' in token)) {
      commands.at(-1)?.push(...(typeof token === 'string' ? [token] : expanded(token.pattern, folder)));
    }
  }
  return commands;
}

/** As `sh` does it, which runs the scripts: `**` is one level, and a pattern that matches nothing stays. */
function expanded(pattern: string, folder: string): string[] {
  const matches = globSync(pattern.replaceAll('**', '*'), {
    cwd: folder,
    onlyFiles: false,
    expandDirectories: false,
  });
  return matches.length > 0 ? matches.toSorted() : [pattern];
}

/** `npm run unit`, `pnpm unit`, `run-s lint test:*`. */
function scriptsCalled(words: string[], scripts: Scripts): string[] {
  const at = words.findIndex((word) => PACKAGE_MANAGERS.has(word) || SCRIPT_RUNNERS.has(word));
  const names = words
    .slice(at + 1)
    .filter((word) => !word.startsWith('-') && word !== 'run' && word !== 'run-script');
  if (at < 0 || (words[at] === 'node' && !words.includes('--run'))) return [];
  const wanted = SCRIPT_RUNNERS.has(words[at] ?? '') ? names : names.slice(0, 1);
  return wanted.flatMap((name) =>
    Object.keys(scripts).filter((script) =>
      name.endsWith('*') ? script.startsWith(name.replace(/\*+$/, '')) : script === name,
    ),
  );
}
