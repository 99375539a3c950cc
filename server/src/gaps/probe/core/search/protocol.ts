// The data of the search for witnesses, as it passes between TS Oracle and a test worker.

/** A value as JSON can carry it. Those that `isLiteral` accepts can be written into a test. */
export type Value = string | number | boolean | null | Compound;

export type Fields = [name: string, value: Value][];

export type Compound =
  /** `undefined`, `NaN`, `-0`, `Infinity` or a bigint. */
  | { kind: 'constant'; code: string }
  | { kind: 'array'; items: Value[] }
  /** One that `isBare` does not inherit from `Object`. */
  | { kind: 'object'; fields: Fields; isBare?: boolean }
  | { kind: 'regexp'; source: string; flags: string }
  /** A `Date`, `Map`, `Set`, `URL` or `Error`. */
  | { kind: 'new'; name: string; args: Value[] }
  | { kind: 'function'; returns: Value; isAsync: boolean }
  /** A function or an instance that the test can name. */
  | { kind: 'name'; name: string }
  /** An object that no literal equals. Only its fields can be compared. */
  | { kind: 'instance'; name: string; fields: Fields }
  | { kind: 'headers'; fields: Fields }
  | { kind: 'mock'; library: MockLibrary; calls: Value[] }
  /** It cannot be written, or it varies. */
  | { kind: 'opaque' };

export type MockLibrary = 'jest' | 'sinon' | 'node';

/** The values that a type allows. */
export type Shape =
  | { kind: 'string' | 'number' | 'boolean' }
  /** Anything goes. */
  | { kind: 'any' }
  /** A type that was not understood. Only a value that a test has used shows what it takes. */
  | { kind: 'unknown' }
  | { kind: 'one'; value: Value; member?: EnumMember }
  | { kind: 'union'; options: Shape[] }
  | { kind: 'array'; item: Shape }
  /** Also a list of parameters. */
  | { kind: 'tuple'; items: Field[]; rest?: Shape }
  | { kind: 'object'; fields: Field[]; rest?: Shape }
  | { kind: 'function'; returns: Shape; isAsync: boolean };

export interface EnumMember {
  /** Where its enum is declared, and by which name. */
  file: string;
  name: string;
  key: string;
}

export interface Field {
  name: string;
  shape: Shape;
  isOptional: boolean;
}

/** The outline of a test. Its steps can be left out, and other values can be put in its holes. */
export interface Template {
  id: number;
  steps: Step[];
  holes: Hole[];
  /** The variables whose state, or whose mocks' calls, are looked at after the last step. */
  watched: string[];
}

export interface Step {
  /** An `action` is run for its effect, and a `query` for its value. Both are expressions. */
  kind: 'declaration' | 'statement' | 'action' | 'query';
  declares: string[];
  /** The steps that declare what it uses. */
  needs: number[];
}

export interface Hole {
  step: number;
  /** Of the parameter or field that it is for, if that is known. */
  name: string;
  shape: Shape;
  /** Its code cannot be used in a new test, as when it reads a row of a table. */
  needsValue: boolean;
}

/** One way to fill in a template. */
export interface Candidate {
  values: Value[];
  /** The holes that hold their value, and not the code that the test had there. */
  changed: number[];
  /** The steps that are left out. */
  omitted: number[];
}

export interface Result {
  value: Value;
  isThrown?: boolean;
  /** It came through a promise that the step does not await. */
  isPromised?: boolean;
}

/** By `#` and the number of a step, or by the name of a variable. */
export type Outcome = Record<string, Result>;

export type Access =
  | string
  | number
  | { kind: 'header'; name: string }
  /** The arguments of one call to a mock. `isUnique` if the mutant makes no such call at all. */
  | { kind: 'call'; library: MockLibrary; index: number; isUnique: boolean }
  | { kind: 'call-count'; library: MockLibrary };

/** An assertion that holds for the code, and not for a mutant. */
export interface Check {
  /** A key of the outcome. */
  subject: string;
  path: Access[];
  /** An opaque value only says that nothing is thrown. */
  expected: Result;
  mutated: Result;
  /** The lower, the better a test it makes. */
  rank: number;
}

export interface Sample {
  candidate: Candidate;
  /** With no mutant on. What varies is opaque. */
  outcome: Outcome;
  /** The lower, the easier it is to read. */
  cost: number;
}

export interface Finding extends Sample {
  /** For each mutant that it tells from the code. `isOwn` if it is the simplest that was found for that one. */
  checks: { switch: number; check: Check; isOwn: boolean }[];
}

/** What the code under test is made of, and so is likely to tell apart. */
export interface Dictionary {
  strings: string[];
  numbers: number[];
  /** Texts that the tests pass to it, or to the functions beside it. */
  examples: string[];
  /** The object types that it knows. */
  objects: Shape[];
}

export interface Exploration {
  kind: 'explore';
  /** The values that the tests have put in the holes. */
  seeds: Value[][];
  /** The switches of the mutants to tell apart. */
  mutants: number[];
  /** All switches of their file. Reaching another of these is progress. */
  switches: number[];
  /** Those of the functions that the mutants are in. */
  nearSwitches: number[];
  dictionary: Dictionary;
  /** How many candidates to try. A count, so that the result does not depend on the machine. */
  tries: number;
  /** Mutants are tried only on the candidates that do something new. */
  isCostly: boolean;
  /** How many samples to return, for mutants that must be on while their module loads. */
  samples: number;
  /** No step is left out, as what one does may outlast its trial, so that it only seems spare. */
  keepsSteps: boolean;
}

export type Task = { template: Template; limitMs: number; visibility: Visibility } &
  /** Runs the file's own tests, and notes what they put in the holes. */
  (
    | { kind: 'collect' }
    /** Runs the template with each of those. */
    | { kind: 'survey'; seeds: Value[][] }
    | Exploration
    /** Runs the samples with the job's mutant on. */
    | { kind: 'replay'; samples: Sample[] }
    /** Runs each once, and nothing else. */
    | { kind: 'confirm'; candidates: Candidate[] }
  );

export interface Visibility {
  /** The classes of the code under test. */
  classes: string[];
  /** Their private and protected members. */
  hidden: string[];
}

export interface TaskResult {
  collected?: Value[][];
  /** From a survey: each seed that runs, with the switches that it reaches. */
  seeds?: { values: Value[]; reached: number[] }[];
  findings?: Finding[];
  samples?: Sample[];
  /** For each candidate to confirm. */
  outcomes?: Outcome[];
  /** The mutants that some candidate has reached. */
  reached?: number[];
  tries?: number;
  /** Why it ended early. */
  stoppedBy?: 'time' | 'side-effect' | 'stall';
}
