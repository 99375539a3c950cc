// Winnowing (Schleimer, Wilkerson and Aiken, 2003): a sample of hashes that any two copies of some code share.
import { mix } from '../file/similarity';

const GRAM = 20;
const WINDOW = 13;
const BASE = 0x01000193;

/** Every copy of at least this many tokens is found. */
export const MIN_DETECTED_TOKENS = GRAM + WINDOW - 1;

export interface Sample {
  hash: number;
  /** The index of its first token. */
  at: number;
}

/** The hash of each run of `length` tokens. */
export function gramsOf(hashes: Int32Array, length: number): Int32Array {
  const grams = new Int32Array(Math.max(hashes.length - length + 1, 0));
  let [rolling, weightOfOldest] = [0, 1];
  for (let count = 0; count < length; count++) weightOfOldest = Math.imul(weightOfOldest, BASE);
  for (let at = 0; at < hashes.length; at++) {
    const oldest = at < length ? 0 : (hashes[at - length] ?? 0);
    rolling = (Math.imul(rolling, BASE) + (hashes[at] ?? 0) - Math.imul(oldest, weightOfOldest)) | 0;
    if (at + 1 >= length) grams[at + 1 - length] = mix(rolling, length);
  }
  return grams;
}

/** The smallest hash of each window, in the order of the text. */
export function samplesOf(hashes: Int32Array): Sample[] {
  const grams = gramsOf(hashes, GRAM);
  const samples: Sample[] = [];
  let smallest = -1;
  for (let end = WINDOW; end <= grams.length; end++) {
    const earlier = smallest;
    const hasLeft = smallest < end - WINDOW;
    if (hasLeft) smallest = end - WINDOW;
    for (let at = hasLeft ? smallest + 1 : end - 1; at < end; at++)
      if ((grams[at] ?? 0) < (grams[smallest] ?? 0)) smallest = at;
    if (smallest !== earlier) samples.push({ hash: grams[smallest] ?? 0, at: smallest });
  }
  return samples;
}
