/** Mulberry32, always from the same seed, so that the same input gives the same test. */
export class Random {
  private state = 1;

  /** A whole number from 0 up to, and not including, `limit`. */
  below(limit: number): number {
    this.state = (this.state + 0x6d_2b_79_f5) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 15), 1 | this.state);
    bits = (bits + Math.imul(bits ^ (bits >>> 7), 61 | bits)) ^ bits;
    return Math.floor((((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32) * limit);
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  pick<Item>(items: readonly Item[]): Item | undefined {
    return items[this.below(items.length)];
  }

  /** The earlier an item, the likelier. */
  pickEarly<Item>(items: readonly Item[]): Item | undefined {
    return items[Math.min(this.below(items.length), this.below(items.length))];
  }
}
