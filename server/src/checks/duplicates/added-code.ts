import type { ProjectChange } from '../change/change';
import { gramsOf } from './winnowing';
import type { TokenRange, Tokens } from './tokens';

/** Tokens per n-gram: few enough that a rename spoils few n-grams, and enough that unrelated code shares few. */
const GRAM = 3;

type Tally = Map<number, number>;

/**
 * Measures the code that a change added, as the growth in the count of each 3-token n-gram, per file and overall. Code
 * that was moved, reformatted, or edited in all its copies adds little or nothing.
 */
export class AddedCode {
  private readonly overall: Tally = new Map();
  private readonly byFile = new Map<string, { tally: Tally; grams: Int32Array; earlier: Int32Array }>();

  static async of(change: ProjectChange): Promise<AddedCode> {
    const [now, then] = await Promise.all([
      change.after.tokens(change.changedCode),
      change.before.tokens(change.formerCode),
    ]);
    return new AddedCode(change, now, then);
  }

  private constructor(
    change: ProjectChange,
    now: ReadonlyMap<string, Tokens>,
    then: ReadonlyMap<string, Tokens>,
  ) {
    const gramsIn = (tokens: Tokens | undefined): Int32Array =>
      gramsOf(tokens?.hashes ?? new Int32Array(), GRAM);
    for (const tokens of then.values()) add(this.overall, gramsIn(tokens), -1);
    for (const [file, tokens] of now) {
      const former = change.formerOf(file) ?? '';
      // The earlier tokens of a file that could not be read are unknown.
      if (change.before.outlines.get(former)?.problem !== undefined) continue;
      const [grams, earlier] = [gramsIn(tokens), gramsIn(then.get(former))];
      add(this.overall, grams, 1);
      this.byFile.set(file, { grams, earlier, tally: add(add(new Map(), grams, 1), earlier, -1) });
    }
  }

  /** Whether the code just before or after a range is new. This tells which of two copies in one file is newer. */
  isNewAround({ path, from, to }: TokenRange & { path: string }): boolean {
    const { tally, grams = new Int32Array() } = this.byFile.get(path) ?? {};
    const edges = [
      ...grams.subarray(Math.max(from - GRAM, 0), from),
      ...grams.subarray(to - GRAM + 1, to + 1),
    ];
    return edges.some((gram) => (tally?.get(gram) ?? 0) > 0);
  }

  /** Whether the change added most of a range. If so, its n-grams are used up, and cannot count for another range. */
  claim({ path, from, to }: TokenRange & { path: string }): boolean {
    const file = this.byFile.get(path);
    if (!file) return false;
    const { tally, grams, earlier } = file;
    const own = grams.subarray(from, to - GRAM + 1);
    // Similar new code elsewhere in the file must not make an old range look added.
    if (own.length === 0 || timesIn(grams, own) <= timesIn(earlier, own)) return false;
    const claimed = own.filter((gram) => {
      const isGrown = (tally.get(gram) ?? 0) > 0 && (this.overall.get(gram) ?? 0) > 0;
      if (isGrown) for (const one of [tally, this.overall]) add(one, [gram], -1);
      return isGrown;
    });
    if (claimed.length * 2 > own.length) return true;
    for (const one of [tally, this.overall]) add(one, claimed, 1);
    return false;
  }
}

/** Searches bytes, because `Buffer.indexOf` stays fast in repetitive code. */
function timesIn(whole: Int32Array, part: Int32Array): number {
  const bytesOf = (grams: Int32Array): Buffer =>
    Buffer.from(grams.buffer, grams.byteOffset, grams.byteLength);
  const [within, wanted] = [bytesOf(whole), bytesOf(part)];
  let times = 0;
  for (let at = within.indexOf(wanted); at !== -1; at = within.indexOf(wanted, at + wanted.length)) times++;
  return times;
}

export function add(tally: Tally, hashes: Iterable<number>, step: number): Tally {
  for (const hash of hashes) tally.set(hash, (tally.get(hash) ?? 0) + step);
  return tally;
}
