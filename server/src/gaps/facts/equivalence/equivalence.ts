import type { ParsedSource } from '../../../syntax';
import type { Mutation } from '../../mutants/find';

/** Why a mutant changes nothing, although its code has a purpose. `code` is the code that the proof is about. */
export type Equivalence = { code: string } & (
  | { kind: 'boundary'; other: string }
  | { kind: 'capacity' | 'unused-result' | 'match-length' | 'presence' }
  | { kind: 'ruled-out'; always: Certainty }
);

/** What a guard's expression is for every call. */
export type Certainty = 'truthy' | 'falsy' | 'defined';

export type Subject = Pick<Mutation, 'mutant' | 'path' | 'input' | 'forces' | 'differsWhen'>;

/** Returns undefined unless the proof holds for every input. */
export type Prover = (source: ParsedSource, subject: Subject) => Equivalence | undefined;
