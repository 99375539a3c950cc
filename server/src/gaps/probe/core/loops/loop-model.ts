// A loop in a small language, which the instrumenter writes as JSON and the switchboard reads. Every term has a value.

export type Term =
  /** With no second item, `undefined`. */
  | ['value', (string | number | boolean | null)?]
  /** Evaluates its parts, and has a value that is not modelled. */
  | ['unknown', ...Term[]]
  | ['sequence', ...Term[]]
  | ['read', variable: string]
  | ['write', variable: string, value: Term]
  | ['member', object: Term, key: Term]
  /** Any of the values that `for … of` takes from it. */
  | ['item', iterable: Term]
  | ['store', object: Term, key: Term, value: Term]
  | ['unary', operator: string, operand: Term]
  | ['binary', operator: string, left: Term, right: Term]
  | ['call', receiver: Term, callee: Term, ...Term[]]
  | ['if', test: Term, then: Term, otherwise: Term]
  /** Whether the mutant with this switch is on. */
  | ['isOn', number]
  /** A `jump` goes to the end of the `block` with its label. With no such block, it leaves the loop. */
  | ['block', label: number, body: Term]
  | ['jump', label: number]
  | ['repeat', body: Term]
  | ['try', body: Term, handler: Term]
  | ['await'];

/** The label of no block. */
export const EXIT = -1;

export interface LoopModel {
  /** From the start of the body to the start of the next turn. */
  turn: Term;
  /** The variables from outside the body, in the order of a sample's values. */
  sampled: string[];
  /** The variables that a called function could assign. */
  shared: string[];
}
