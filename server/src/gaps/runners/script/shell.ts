// Reads a line of a package script as the shell that runs it does: sh, or on Windows cmd.exe.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'shell-quote';
import { globSync } from 'tinyglobby';
import { findUp, packageManagerOf } from '../../../files';

export type Variables = Record<string, string | undefined>;

export interface Shell {
  /** Matches each quoted or escaped piece, each bracket and each operator. */
  tokens: RegExp;
  /** The operators after which the next command runs whatever this one's exit code. */
  sequence: string[];
  /** Of one command with no operator in it, and without its redirections. */
  wordsOf(command: string, variables: Variables, folder: string): string[];
}

/** Stands for what only a shell can work out, such as `$(find test)`. No script has this character. */
export const SUBSTITUTED = '\uFFFC';

const SUBSTITUTION = /('[^']*'|\\.)|\$\((?:[^()]|\([^()]*\))*\)|`[^`]*`|\$\{(?:\}|[^}]*$)/g;

export const SH: Shell = {
  tokens: /'[^']*'|"(?:[^"\\]|\\.)*"|`[^`]*`|\\.|[<>]&|&>|&&|\|\||[;|&()\n]/gs,
  sequence: [';', '\n'],
  wordsOf(command, variables, folder) {
    const plain = command.replace(SUBSTITUTION, (_, literal?: string) => literal ?? SUBSTITUTED);
    const words: string[] = [];
    for (const token of parse(plain, (reference) => valueOf(reference, variables))) {
      if (typeof token === 'string') words.push(token);
      else if ('pattern' in token) words.push(...expanded(token.pattern, folder));
      else if ('op' in token && /[<>]/.test(token.op))
        return /\s\d>/.test(plain) && /^\d$/.test(words.at(-1) ?? '') ? words.slice(0, -1) : words;
    }
    return words;
  },
};

/** A backslash and a single quote are plain characters, and a pattern is left to the program. */
export const CMD: Shell = {
  tokens: /"[^"]*"?|\^.|[<>]&|&&|\|\||[|&()\n]/gs,
  sequence: ['&', '\n'],
  wordsOf(command, variables) {
    const named = (name: string): string | undefined =>
      Object.entries(variables).findLast(([other]) => other.toUpperCase() === name.toUpperCase())?.[1];
    const line = command
      .replace(/%(\w+)%/g, (written, name: string) => named(name) ?? written)
      .replace(/("[^"]*")|\^(.)|(?:\s\d)?[<>].*/gs, (_, quoted = '', escaped = '') => quoted + escaped);
    // The value of a variable is all the rest, with any space before the next command.
    const [, assignment] = /^\s*set\s+"?(\w+=.*?)(?:"\s*)?$/is.exec(line) ?? [];
    if (assignment) return ['export', assignment];
    return Array.from(line.matchAll(/(?:\\"|"(?:\\"|[^"])*"?|[^\s"])+/g), ([word]) =>
      word.replace(/\\(")|"/g, '$1'),
    );
  },
};

/** Bun and later versions of Yarn bring a shell like sh to Windows, and npm and pnpm can be told to. */
export function shellOf(folder: string): Shell {
  if (process.platform !== 'win32') return SH;
  const settings = ['.npmrc', 'pnpm-workspace.yaml']
    .map((name) => path.join(findUp(folder, name) ?? folder, name))
    .flatMap((file) => (existsSync(file) ? readFileSync(file, 'utf8') : []));
  const isSet = settings.some((text) =>
    /^\s*(?:shell-?emulator\W+true|script-?shell\b.*sh(?:\.exe)?\b)/im.test(text),
  );
  return isSet || packageManagerOf(folder) === 'bun' || findUp(folder, '.yarnrc.yml') ? SH : CMD;
}

/** Splits at those of the operators that stand outside quotes and brackets. Each piece has the operator after it. */
export function splitAt(line: string, operators: string[], shell: Shell): { text: string; next?: string }[] {
  const pieces: { text: string; next?: string }[] = [];
  let start = 0;
  let depth = 0;
  for (const { 0: token, index } of line.matchAll(shell.tokens)) {
    depth += Number(token === '(') - Number(token === ')');
    if (depth > 0 || !operators.includes(token)) continue;
    pieces.push({ text: line.slice(start, index), next: token });
    start = index + token.length;
  }
  return [...pieces, { text: line.slice(start) }].filter(({ text }) => text.trim() !== '');
}

/** `$NAME`, `${NAME}`, `${NAME:-default}` and `${NAME-default}`. */
function valueOf(reference: string, variables: Variables): string {
  const [, name = '', colon, fallback] = /^(\w*)(?:(:?)[-=](.*))?$/s.exec(reference) ?? [];
  const value = variables[name];
  if (reference === '') return '$';
  if (name === '' || /[$"']/.test(fallback ?? '')) return SUBSTITUTED;
  return (colon ? value || fallback : (value ?? fallback)) ?? '';
}

/** As sh does it: `**` is one level, and a pattern that matches nothing stays. */
function expanded(pattern: string, folder: string): string[] {
  const matches = globSync(pattern.replaceAll('**', '*'), {
    cwd: folder,
    onlyFiles: false,
    expandDirectories: false,
  });
  return matches.length > 0 ? matches.toSorted() : [pattern];
}
