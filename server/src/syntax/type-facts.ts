// What only a checker can tell about a file's code. `types/` finds it, and the rules in `checks/` read it.
import type { Span } from '../text';

export interface AnyUse {
  /** The expression whose type is `any`. */
  span: Span;
  /** With `inside`, it is a promise or a collection of `any` that is passed on or returned. */
  use: 'call' | 'read' | 'pass' | 'return' | 'inside';
  /** The type that it is passed as. */
  expected?: string;
}

export interface ForeignBrandCast {
  span: Span;
  brand: string;
  declaredIn: string;
  makers: string[];
}

export interface TypeFacts {
  anyUses: AnyUse[];
  brandCasts: ForeignBrandCast[];
  /** Absent in the editor and in `validate`, which show compiler errors separately from findings. */
  errors?: { span: Span; code: number; message: string }[];
}

export interface TypedFile {
  file: string;
  /** The text that the spans refer to. */
  text: string;
  facts: TypeFacts;
  /** Only for a tsconfig: a source file that belongs to it. */
  via?: string;
}
