import { existsSync } from 'node:fs';
import path from 'node:path';
import type { GapRequest, GapResults, Target } from '../../gaps';

/** The code that the user has run, which live runs judge again. It is kept by name, as edits move lines. */
export class Followed {
  /** Files and folders; the empty one is the root. */
  private readonly whole = new Set<string>();
  private readonly symbols = new Map<string, Set<string>>();

  get isEmpty(): boolean {
    return this.whole.size + this.symbols.size === 0;
  }

  add({ targets, since }: GapRequest, { files }: GapResults): void {
    const isWhole = ({ lines, symbol, symbols }: Target): boolean =>
      !lines && symbol === undefined && !symbols;
    if (since === undefined && targets.every(isWhole)) {
      for (const target of targets.length > 0 ? targets : [{ path: '' }]) this.whole.add(target.path);
      return;
    }
    for (const [file, { mutants }] of Object.entries(files)) {
      const symbols = mutants.map(({ symbol }) => symbol);
      this.symbols.set(file, new Set([...(this.symbols.get(file) ?? []), ...symbols]));
    }
  }

  covers({ path: file, symbols }: Target): boolean {
    const isInWhole = [...this.whole].some((own) => own === '' || `${file}/`.startsWith(`${own}/`));
    return isInWhole || (symbols?.every((symbol) => this.symbols.get(file)?.has(symbol)) ?? false);
  }

  /** Undefined if all those files are gone. */
  targets(root: string): Target[] | undefined {
    const parts = Array.from(this.symbols, ([file, symbols]) => ({ path: file, symbols: [...symbols] }));
    const all = [
      ...Array.from(this.whole, (file) => ({ path: file })),
      ...parts.filter((part) => !this.whole.has(part.path)),
    ];
    const targets = all.filter((target) => existsSync(path.join(root, target.path)));
    return targets.length > 0 ? targets : undefined;
  }
}
