// The inputs on which a mutant differs from the original. `Code` is a node in an operator, and its text in the facts.
import type { Span } from '../../text';

/** Something that a test can make true. `classes/conditions.ts` has the words for each kind. */
export type Condition<Code = string> =
  { kind: Property; code: Code; other?: undefined } | { kind: Comparison; code: Code; other: Code };

export type Property =
  | `is-${'true' | 'false' | 'truthy' | 'falsy' | 'undefined' | 'omitted' | 'default-case'}`
  | `is-${'non-zero' | 'above-two' | 'fractional' | 'orderable' | 'non-empty' | 'unsorted' | 'distinct-argument'}`
  | `has-${'two-elements' | 'distinct-elements' | 'significant-order' | 'filtered-element' | 'two-matches'}`
  | `has-${'mixed-matches' | 'mixed-case' | 'outer-spaces' | 'spaces-at-both-ends' | 'cut-part' | 'cut-or-changed-part'}`
  | `returns-${'value' | 'truthy'}`;

export type Comparison =
  | 'is'
  | 'equals'
  | 'differs'
  | 'truthy-and-differs'
  | 'only-one-holds'
  | 'both-orderable'
  | 'shares-some-bits'
  | 'shorter-than'
  | `contains-${'sometimes' | 'twice' | 'at-one-end'}`;

/** What a test must do to tell a mutant from the original. */
export type Input<Code = string> =
  | { kind: 'where'; conditions: Condition<Code>[] }
  | { kind: 'assert-field' | 'assert-spread' | 'assert-call' | 'need-iterations'; code: Code };

/** A regular expression, its mutant, and the span of the part that the mutant lacks. */
export interface RegexChange {
  kind: 'regex';
  literal: string;
  mutated: string;
  removed: Span;
}

export function where<Code>(...conditions: Condition<Code>[]): Input<Code> {
  return { kind: 'where', conditions };
}
