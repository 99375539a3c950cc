// The English for a proof that a mutant changes nothing. Such a mutant is no gap, so this is not a class.
import { quote } from '../../text';
import type { Equivalence } from '../facts/equivalence/equivalence';

export function equivalentReason(proof: Equivalence): string {
  return `equivalent: ${because(proof)}.`;
}

function because(proof: Equivalence): string {
  const code = quote(proof.code);
  switch (proof.kind) {
    case 'boundary':
      return `both branches give the same value where ${code} equals ${quote(proof.other)}`;
    case 'ruled-out':
      return `${code} is ${proof.always} in every call`;
    case 'capacity':
      return `${code} only reserves room, which the loop after it fills`;
    case 'unused-result':
      return `the result of ${code} is not used`;
    case 'presence':
      return `${code} is only asked whether there is a match, not where`;
    default:
      return `${code} matches the same texts, and only its \`test\` is called`;
  }
}
