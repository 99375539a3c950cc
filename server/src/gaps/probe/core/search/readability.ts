// How hard a candidate is to read. Data that looks like the project's own is the easiest.
import type { Candidate, Check, Dictionary, Template, Value } from './protocol';
import { childrenOf, is, keyOf, leavesOf, sizeOf } from './values';
import { tokensOf } from './vary';

const STEP_COST = 4;
const CHANGED_HOLE_COST = 2;
const NEW_VALUE_COST = 2;
/** For a word, and for a sequence of signs, that no text of the tests has. */
const ODD_WORD_COST = 2;
const ODD_SEQUENCE_COST = 1.5;
/** A better kind of assertion is worth this much. */
const RANK_COST = 8;
/** Much wrong code gives 0 or nothing too. */
const BLANK_RESULT_COST = 3;

const PLAIN_WORDS = ['a', 'b', 'foo', 'bar', '1'];

export class Readability {
  private readonly familiar: Set<string>;
  private readonly words: Set<string>;
  private readonly sequences: Set<string>;

  constructor(
    private readonly template: Template,
    seeds: Value[][],
    { numbers, strings, examples }: Dictionary,
  ) {
    const own = seeds.flat().flatMap(leavesOf);
    const texts = [...own.filter((leaf) => typeof leaf === 'string'), ...examples];
    this.familiar = new Set([...own, ...numbers, ...(own.length > 0 ? [] : examples)].map(keyOf));
    this.words = new Set([...texts, ...strings, ...PLAIN_WORDS].flatMap(tokensOf));
    const signs = strings.filter((text) => /^\W+$/.test(text)).map((text) => `a${text}a`);
    this.sequences = new Set([...(texts.length > 0 ? texts : PLAIN_WORDS), ...signs].flatMap(sequencesOf));
  }

  costOf({ values, changed, omitted }: Candidate): number {
    const { holes, steps } = this.template;
    let cost = STEP_COST * (steps.length - omitted.length);
    for (const at of changed) {
      const [hole, value] = [holes[at], values[at]];
      if (hole && value !== undefined && !omitted.includes(hole.step))
        cost += this.costOfValue(value) + (hole.needsValue ? 0 : CHANGED_HOLE_COST);
    }
    return cost;
  }

  costOfCheck({ expected: { value, isThrown }, rank }: Check): number {
    const isBlank = value === 0 || value === '' || value === null || is(value, 'constant');
    return RANK_COST * rank + (isThrown ? 2 : isBlank ? BLANK_RESULT_COST : Math.min(sizeOf(value) / 2, 2));
  }

  private costOfValue(value: Value): number {
    if (typeof value === 'object' && value !== null && !is(value, 'constant'))
      return childrenOf(value).reduce<number>((sum, child) => sum + this.costOfValue(child), 1);
    if (typeof value === 'boolean') return 1;
    const length =
      typeof value === 'string' ? value.length / 12 + (/[^ -~]/.test(value) ? ODD_WORD_COST : 0) : 0;
    if (this.familiar.has(keyOf(value))) return 1 + length + (value === '' || value === 0 ? 1 : 0);
    if (typeof value !== 'string') return NEW_VALUE_COST + sizeOf(value);
    const oddWords = tokensOf(value).filter((token) => !this.words.has(token)).length;
    const oddSequences = sequencesOf(value).filter((sequence) => !this.sequences.has(sequence)).length;
    const isBare = value !== '' && !/[\p{L}\p{N}]/u.test(value);
    return (
      1 +
      NEW_VALUE_COST +
      length +
      ODD_WORD_COST * (oddWords + Number(isBare)) +
      ODD_SEQUENCE_COST * oddSequences
    );
  }
}

/** Each run of two and of three tokens, where all words count as the same, and the ends as tokens too. */
function sequencesOf(text: string): string[] {
  const kinds = [
    'start',
    ...tokensOf(text).map((token) => (/^[\p{L}\p{N}]/u.test(token) ? 'word' : token)),
    'end',
  ];
  return [2, 3].flatMap((length) =>
    kinds.slice(length - 1).map((_, at) => kinds.slice(at, at + length).join(' ')),
  );
}
