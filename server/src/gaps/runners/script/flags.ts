/** Patterns for some flags, by what follows them. A long flag is matched in kebab case, however it is written. */
export interface Flags {
  switches?: RegExp;
  withValue?: RegExp;
  /** Each takes every word up to the next flag. */
  withList?: RegExp;
}

/** What a switch can be set to by the next word. */
const SETTING = /^(?:true|false|passed-only|new|none)$/;

/** Sorts arguments into the values of those flags, and all that is left without them. */
export function takeFlags(args: readonly string[], flags: Flags): { values: string[]; rest: string[] } {
  const values: string[] = [];
  const rest: string[] = [];
  const words = [...args];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const [, written = '', attached] = /^([^=]*)(?:=(.*))?$/s.exec(word) ?? [];
    const name = written.startsWith('--') ? written.replace(/[A-Z]/g, '-$&').toLowerCase() : written;
    const upToFlag = [...words, '-'].findIndex((next) => next.startsWith('-'));
    const own = attached === undefined ? [] : [attached];
    const one = Math.min(upToFlag, 1 - own.length);
    if (flags.withList?.test(name)) values.push(...own, ...words.splice(0, upToFlag));
    else if (flags.withValue?.test(name)) values.push(...own, ...words.splice(0, one));
    else if (flags.switches?.test(name)) words.splice(0, SETTING.test(words[0] ?? '') ? one : 0);
    else rest.push(word);
  }
  return { values, rest };
}

export function withoutFlags(args: readonly string[], flags: Flags): string[] {
  return takeFlags(args, flags).rest;
}

export function valuesOf(args: readonly string[], flag: RegExp): string[] {
  return takeFlags(args, { withValue: flag }).values;
}

/** Returns a test of whether the word at a place is a flag, or the value of one that `withValue` matches. */
export function flagsWith(
  withValue: RegExp,
): (word: string, at: number, words: readonly string[]) => boolean {
  return (word, at, words) => word.startsWith('-') || withValue.test(words[at - 1] ?? '');
}
