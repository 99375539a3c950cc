// Lines that a user can paste into a terminal.
import { terminalText } from '../../../text';
import type { Invocation } from './invocation';

export { escapePattern } from './escape-pattern';

/** A word as a POSIX shell or PowerShell needs it, so that it stays text. Escaping for a terminal leaves it as it is. */
export function shellWord(word: string): string {
  return /^[\w./:=@-]+$/.test(word) ? word : quoted(word);
}

function quoted(word: string): string {
  const isPrintable = terminalText(word) === word;
  if (process.platform === 'win32')
    return isPrintable
      ? `'${word.replace(/['‘’‚‛]/g, '$&$&')}'`
      : `"${word.replace(/[^\w ./-]/g, (unit) => `$([char]${unit.charCodeAt(0)})`)}"`;
  return isPrintable
    ? `'${word.replaceAll("'", `'\\''`)}'`
    : `$'${word.replace(/[^\w ./-]+/g, asOctalBytes)}'`;
}

function asOctalBytes(text: string): string {
  return Array.from(Buffer.from(text), (byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');
}

/** `script` is the file that the program stands for, which Node's own flags must come before. */
export function commandLine(
  { args, variables, inherited = [], nodeArgs }: Invocation,
  program: string,
  script: string,
): string {
  const assignments = Object.entries(variables)
    .filter(([name]) => !inherited.includes(name))
    .map(([name, value]) =>
      process.platform === 'win32' ? `$env:${name}=${quoted(value)};` : `${name}=${shellWord(value)}`,
    );
  const start = nodeArgs.length > 0 ? ['node', ...nodeArgs.map(shellWord), script] : [program];
  return [...assignments, ...start, ...args.map(shellWord)].filter(Boolean).join(' ');
}
