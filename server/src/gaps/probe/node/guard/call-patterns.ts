// Telling a call that the unmutated tests make from one that they do not, although both hold random names.
import type { Call } from '../../core/effects';

/** In a word, it stands for a name or a number that differed between two unmutated runs. */
const ANY = '\0';
const NAME = /([\w\0-]+)/;

const PLACEHOLDER = /<(?:temp|generated|port)>/;

/** Systems hand out free ports from here up. Servers that people run themselves listen below. */
const FIRST_FREE_PORT = 32_768;

const GENERATED =
  /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\d{4}-\d\d-\d\dT\d\d[:-]\d\d[:-]\d\d(?:[.-]\d+)?|(?<!\d)1\d{12}(?!\d)/gi;

/** What belongs to one run alone. */
interface RunNames {
  /** Of the folders from `mkdtemp`. */
  randomNames: Iterable<string>;
  /** The ports that it listens on. */
  addresses: ReadonlySet<string>;
}

/** Replaces what is known to change from run to run: temp folders, the run's own ports, UUIDs and times. */
export function withPlaceholders(word: string, { randomNames, addresses }: RunNames): string {
  let text = word;
  for (const name of randomNames) text = text.replaceAll(name, '<temp>');
  return text
    .replace(GENERATED, '<generated>')
    .replace(/\b\d{4,5}\b/g, (digits) => (addresses.has(digits) ? '<port>' : digits));
}

export function matches(known: Call, call: Call): boolean {
  if (known.kind !== call.kind || known.words.length !== call.words.length) return false;
  const isSame = known.words.every((word, at) => word === call.words[at]);
  if (isSame && !call.words.some((word) => PLACEHOLDER.test(word))) return true;
  // A random name is never that of a file which was there before, nor a random port that of a usual server.
  if (call.paths.some((file) => !known.paths.includes(file))) return false;
  if (call.kind === 'address' && Number(call.words[1]) < FIRST_FREE_PORT && known.words[1] === ANY)
    return false;
  return generalise(known, call)?.words.every((word, at) => word === known.words[at]) ?? false;
}

/** The pattern that covers two calls which differ only in some names. */
export function generalise(a: Call, b: Call): Call | undefined {
  if (a.kind !== b.kind || a.words.length !== b.words.length) return undefined;
  const words: string[] = [];
  for (const [at, word] of a.words.entries()) {
    // The odd parts are names, and the even ones what stands between them.
    const [ours, theirs] = [word.split(NAME), (b.words[at] ?? '').split(NAME)];
    if (ours.length !== theirs.length || ours.some((part, n) => n % 2 === 0 && part !== theirs[n]))
      return undefined;
    words.push(ours.map((part, n) => (part === theirs[n] ? part : ANY)).join(''));
  }
  return { kind: a.kind, words, paths: a.paths.filter((file) => b.paths.includes(file)) };
}
