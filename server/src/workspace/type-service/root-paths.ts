import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { isOutside, relativeTo, withSlashes } from '../../files';
import type { Edits } from '../../git';
import type { TypeFacts } from '../../syntax';
import type { Overlays } from '../threads/compilers';

/** Converts between the user's paths and a compiler's. Compilers follow links, so they need the real root. */
export class RootPaths {
  private realRoot?: string;

  constructor(private readonly givenRoot: string) {}

  get root(): string {
    this.realRoot ??= existsSync(this.givenRoot) ? realpathSync.native(this.givenRoot) : this.givenRoot;
    return this.realRoot;
  }

  /** The user's path, root-relative or absolute, as a compiler knows it. */
  absolute(file: string): string {
    const given = path.resolve(this.givenRoot, file);
    const relative = relativeTo(this.givenRoot, given);
    return withSlashes(isOutside(relative) ? given : path.join(this.root, relative));
  }

  relative(absolute: string): string {
    return relativeTo(this.root, absolute);
  }

  asGiven(absolute: string): string {
    const relative = this.relative(absolute);
    return isOutside(relative) ? absolute : path.join(this.givenRoot, relative);
  }

  /** The overlays below the root, by root-relative path. */
  relativeOverlays(overlays: Overlays): Edits {
    const relative = [...overlays].map(([absolute, text]) => [this.relative(absolute), text] as const);
    return new Map(relative.filter(([file]) => !isOutside(file)));
  }

  relativeFacts(facts: TypeFacts): TypeFacts {
    const brandCasts = facts.brandCasts.map((cast) => ({
      ...cast,
      declaredIn: this.relative(cast.declaredIn),
    }));
    return { ...facts, brandCasts };
  }
}
